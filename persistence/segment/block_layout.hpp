// What the reader and the builder of a block agree on. The layout is in docs/formats.md.
#pragma once

#include <cstddef>
#include <cstdint>

namespace troupe::block_layout {

// A piece's header.
inline constexpr std::uint64_t plain = 1;
inline constexpr std::uint64_t continuation = 2;
inline constexpr std::uint64_t continued = 4;
inline constexpr int flag_bits = 3;

/// A slot is a place plus one, under the low bits of its row's hash. Zero is empty.
template <class Slot, int PlaceBits>
struct hash_table {
    using slot = Slot;
    static constexpr std::uint32_t place_mask = (std::uint32_t{1} << PlaceBits) - 1;

    static std::uint32_t slot_count(std::size_t pieces) {
        return static_cast<std::uint32_t>(pieces + (pieces / 4) + 1);
    }

    static std::size_t size(std::size_t pieces) {
        return slot_count(pieces) * sizeof(Slot);
    }

    static std::uint32_t home(std::uint64_t hash, std::uint32_t slots) {
        return static_cast<std::uint32_t>((((hash >> 8) & 0xffff'ffff) * slots) >> 32);
    }

    static Slot tag(std::uint64_t hash) {
        return static_cast<Slot>(hash << PlaceBits);
    }
};

using table_of_offsets = hash_table<std::uint32_t, 24>;
using table_of_numbers = hash_table<std::uint16_t, 12>; ///< In a folded block.

/// The last word is the number of pieces. In a folded block, that of shapes is above this bit.
inline constexpr int shapes_shift = 24;

inline std::size_t trailer_size(std::size_t pieces) {
    return ((pieces + 1) * sizeof(std::uint32_t)) + table_of_offsets::size(pieces);
}

inline constexpr std::size_t largest_folded = 64 << 10;
inline constexpr std::size_t records_per_offset = 8;

struct shape_entry {
    std::uint16_t offset;
    std::uint16_t record_size;
};

inline std::size_t folded_offsets_size(std::size_t pieces) {
    return (pieces + records_per_offset - 1) / records_per_offset * sizeof(std::uint16_t);
}

inline std::size_t folded_trailer_size(std::size_t pieces, std::size_t shapes) {
    return (shapes * sizeof(shape_entry)) + folded_offsets_size(pieces) +
           table_of_numbers::size(pieces) + sizeof(std::uint32_t);
}

} // namespace troupe::block_layout
