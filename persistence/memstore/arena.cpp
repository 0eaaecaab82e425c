#include "persistence/memstore/arena.hpp"

#include <algorithm>
#include <bit>

namespace troupe {

char* arena::take_from_new_chunk(std::size_t bytes) {
    // Small at first, for nodes of thousands of quiet regions.
    const std::size_t usual =
        std::clamp<std::size_t>(std::bit_floor(size_), 1 << 10, pooled_chunk_size);
    const bool alone = bytes > usual / 4;
    const std::size_t size = alone ? bytes : usual;
    char* start = chunks_.emplace_back(allocate_chunk(size)).get();
    charge(size);
    if (!alone) {
        next_ = start + bytes;
        left_ = size - bytes;
    }
    return start;
}

} // namespace troupe
