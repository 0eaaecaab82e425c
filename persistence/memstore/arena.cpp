#include "persistence/memstore/arena.hpp"

#include <algorithm>
#include <bit>

namespace troupe {

char* arena::take_from_new_chunk(std::size_t bytes) {
    // Small at first, for nodes of thousands of quiet regions.
    const std::size_t usual =
        std::clamp<std::size_t>(std::bit_floor(size()), 1 << 10, usual_chunk_size);
    chunk& added = chunks_.emplace_back(allocate_stocked_chunk(bytes > usual / 4 ? bytes : usual));
    char* start = added.get();
    const std::size_t size = added.get_deleter().size;
    charge(size);
    if (size - bytes > left_) {
        next_ = start + bytes;
        left_ = size - bytes;
    }
    return start;
}

} // namespace troupe
