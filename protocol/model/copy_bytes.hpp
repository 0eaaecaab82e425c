// For the paths that copy several short keys and names for each cell.
#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>

namespace troupe {

/// Returns the end of the copy. Up to 32 bytes take two moves, which may overlap, and no call.
[[gnu::always_inline]] inline char* copy_bytes(char* to, std::string_view bytes) {
    const std::size_t size = bytes.size();
    const auto copy_ends = [&]<std::size_t Width>() {
        std::memcpy(to, bytes.data(), Width);
        std::memcpy(to + size - Width, bytes.data() + size - Width, Width);
    };
    if (size > 32) {
        bytes.copy(to, size);
    } else if (size >= 16) {
        copy_ends.operator()<16>();
    } else if (size >= 8) {
        copy_ends.operator()<8>();
    } else if (size >= 4) {
        copy_ends.operator()<4>();
    } else if (size >= 2) {
        copy_ends.operator()<2>();
    } else if (size == 1) {
        *to = bytes.front();
    }
    return to + size;
}

} // namespace troupe
