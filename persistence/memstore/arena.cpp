#include "persistence/memstore/arena.hpp"

#include <algorithm>
#include <bit>

namespace troupe {

char* arena::take_from_new_chunk(std::size_t bytes) {
    // Small at first, for nodes of thousands of quiet regions. The largest is the size of a default
    // block, so that the allocator can reuse the memory of one for the other.
    const std::size_t usual = std::clamp<std::size_t>(std::bit_floor(size_), 1 << 10, 64 << 10);
    const bool alone = bytes > usual / 4;
    const std::size_t size = alone ? bytes : usual;
    char* chunk = chunks_.emplace_back(std::make_unique_for_overwrite<char[]>(size)).get();
    charge(size);
    if (!alone) {
        next_ = chunk + bytes;
        left_ = size - bytes;
    }
    return chunk;
}

} // namespace troupe
