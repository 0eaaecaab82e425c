// A sorted run of one row's cells in one family: the unit that the log, the memstore and segments
// pass to each other, and to a reader, without unpacking it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "protocol/model/cell.hpp"

namespace troupe {

struct cell_run {
    std::string_view bytes; ///< Packed without their family.
    std::uint32_t count = 0;
    /// Only puts, one for each column, none with a time to live: a plain read returns it as it is.
    bool plain = false;
};

class run_builder {
public:
    /// Cells come in the order of `sorts_before`.
    void add(const cell& added);
    void clear();

    cell_run run() const {
        return {bytes_, count_, plain_};
    }

private:
    std::string bytes_;
    packing::writer writer_;
    std::uint32_t count_ = 0;
    bool plain_ = true;
    std::size_t last_qualifier_offset_ = 0;
    std::size_t last_qualifier_size_ = 0;
};

/// The hash by which memstores, blocks and Bloom filters know a row. It is stored on disk.
std::uint64_t hash_row(std::string_view row);

/// Starts loading the bytes into the processor's cache, or the first of them if they are many.
inline void prefetch(const void* start, std::size_t size = 1) {
    constexpr std::size_t line = 64;
    for (std::size_t offset = 0; offset < std::min(size, 20 * line); offset += line) {
        __builtin_prefetch(static_cast<const char*>(start) + offset);
    }
    // Without this GCC takes a function that only prefetches for one that does nothing.
    asm volatile("");
}

/// Eight bytes of the key from `offset`, padded with zeros, as a number that sorts as they do.
inline std::uint64_t key_prefix(std::string_view key, std::size_t offset) {
    if (key.size() >= offset + sizeof(std::uint64_t)) {
        return __builtin_bswap64(load<std::uint64_t>(&key[offset]));
    }
    std::uint64_t prefix = 0;
    for (int shift = 56; offset < key.size(); ++offset, shift -= 8) {
        prefix |= std::uint64_t{static_cast<std::uint8_t>(key[offset])} << shift;
    }
    return prefix;
}

} // namespace troupe
