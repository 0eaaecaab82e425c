// For the paths that copy or compare several short keys and names for each cell.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace troupe {

/// Returns the end of the copy. Up to 32 bytes take two moves, which may overlap, and no call.
[[gnu::always_inline]] inline char* copy_bytes(char* to, std::string_view bytes) {
    const std::size_t size = bytes.size();
    const auto copy_ends = [&]<std::size_t Width>() __attribute__((always_inline)) {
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

/// As `left.compare(right)`, with no call if either has up to 16 bytes.
[[gnu::always_inline]] inline int compare_bytes(std::string_view left, std::string_view right) {
    const std::size_t size = std::min(left.size(), right.size());
    if (size > 16) {
        return left.compare(right);
    }
    // The words last looked at, as numbers that sort as their bytes do. Two words may overlap.
    std::uint64_t first = 0;
    std::uint64_t second = 0;
    const auto differ = [&]<std::size_t Width>(std::size_t offset) __attribute__((always_inline)) {
        std::uint64_t one = 0;
        std::uint64_t other = 0;
        std::memcpy(&one, left.data() + offset, Width);
        std::memcpy(&other, right.data() + offset, Width);
        first = __builtin_bswap64(one);
        second = __builtin_bswap64(other);
        return first != second;
    };
    if (size >= 8) {
        if (!differ.operator()<8>(0)) {
            differ.operator()<8>(size - 8);
        }
    } else if (size >= 4) {
        if (!differ.operator()<4>(0)) {
            differ.operator()<4>(size - 4);
        }
    } else {
        for (std::size_t offset = 0; offset < size && first == second; ++offset) {
            differ.operator()<1>(offset);
        }
    }
    if (first != second) {
        return first < second ? -1 : 1;
    }
    return static_cast<int>(left.size() > size) - static_cast<int>(right.size() > size);
}

[[gnu::always_inline]] inline bool same_bytes(std::string_view left, std::string_view right) {
    return left.size() == right.size() && compare_bytes(left, right) == 0;
}

} // namespace troupe
