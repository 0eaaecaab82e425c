// A sorted run of one row's cells in one family: the unit that the log, the memstore and segments
// pass to each other, and to a reader, without unpacking it.
#pragma once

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

/// Eight bytes of the key from `offset`, padded with zeros, as a number that sorts as they do.
inline std::uint64_t key_prefix(std::string_view key, std::size_t offset) {
    std::uint64_t prefix = 0;
    if (key.size() >= offset + sizeof prefix) {
        prefix = load<std::uint64_t>(&key[offset]);
    } else if (key.size() > offset) {
        std::memcpy(&prefix, &key[offset], key.size() - offset);
    }
    return __builtin_bswap64(prefix);
}

} // namespace troupe
