// A block of a segment, as it is read: pieces of rows, their offsets, and a hash table of rows.
// Small rows of like form are *folded*, and each is rebuilt as it is read. The layout is in
// docs/formats.md.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "persistence/cell_run.hpp"
#include "persistence/chunk.hpp"
#include "persistence/segment/block_layout.hpp"
#include "persistence/segment/folding.hpp"

namespace troupe {

/// A row, or a part of a wide one, so that finding a column never walks more than one piece.
struct piece {
    std::string_view row;
    cell_run cells;
    bool continuation = false; ///< The piece before holds the same row.
    bool continued = false;    ///< The piece after does.
    std::uint32_t end = 0;     ///< Within the block that it was read from.

    /// Where the piece begins within its row. Nothing at the start of the row.
    std::optional<std::string_view> first_qualifier() const;
};

class block {
public:
    block(chunk bytes, std::uint32_t size);

    std::size_t memory_size() const {
        return bytes_.get_deleter().size;
    }

    std::string_view bytes() const {
        return {bytes_.get(), size_};
    }

    std::uint32_t piece_count() const {
        return piece_count_;
    }

    std::uint32_t offset_of(std::uint32_t index) const {
        return is_folded() ? offset_of_record(index)
                           : load<std::uint32_t>(at(offsets_) + (index * sizeof(std::uint32_t)));
    }

    /// The piece's bytes lie in the block or, if that is folded, in `room`.
    piece piece_at(std::uint32_t offset, folding::piece_buffer& room) const {
        const char* start = at(offset);
        if (is_folded()) {
            const block_layout::shape_entry shape = shape_of(offset);
            folding::unfold(at(shape.offset), start + 1, room);
            piece found = parse(room.data());
            found.end = offset + shape.record_size;
            return found;
        }
        piece found = parse(start);
        found.end = static_cast<std::uint32_t>(found.cells.bytes.end() - at(0));
        return found;
    }

    /// The offset of the piece after this one, if the block has another.
    std::optional<std::uint32_t> offset_after(const piece& last) const {
        return last.end == pieces_end_ ? std::nullopt : std::optional(last.end);
    }

    /// The row's first piece, as by `piece_at`.
    std::optional<piece> find(std::string_view row, std::uint64_t hash,
                              folding::piece_buffer& room) const;

    /// How many pieces, from the first, satisfy `before`.
    template <class Predicate>
    std::uint32_t count_leading(Predicate before) const {
        folding::piece_buffer room;
        std::uint32_t low = 0;
        for (std::uint32_t high = piece_count_; low < high;) {
            const std::uint32_t middle = (low + high) / 2;
            if (before(piece_at(offset_of(middle), room))) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /// Its key and first cell. Folded ones lie so close that the processor foresees them.
    void prefetch_piece(std::uint32_t index) const {
        if (index < piece_count_ && !is_folded()) {
            prefetch(at(offset_of(index)), 128);
        }
    }

    void prefetch_offsets() const {
        prefetch(at(offsets_), slots_ - offsets_);
    }

    // The two loads that `find` waits for, in order.
    void prefetch_slot(std::uint64_t hash) const;
    void prefetch_row(std::uint64_t hash) const;

private:
    static piece parse(const char* start) {
        trusted_reader in(start);
        const std::string_view row = in.sized();
        const std::uint64_t header = in.varint();
        return {row,
                {in.sized(), static_cast<std::uint32_t>(header >> block_layout::flag_bits),
                 (header & block_layout::plain) != 0},
                (header & block_layout::continuation) != 0,
                (header & block_layout::continued) != 0};
    }

    bool is_folded() const {
        return shapes_ != offsets_;
    }

    const char* at(std::size_t offset) const {
        return bytes_.get() + offset;
    }

    block_layout::shape_entry shape_of(std::uint32_t record) const {
        const auto number = static_cast<std::uint8_t>(*at(record));
        return load<block_layout::shape_entry>(
            at(shapes_ + (number * sizeof(block_layout::shape_entry))));
    }

    std::uint32_t offset_of_record(std::uint32_t index) const;
    std::uint32_t offset_of_group(std::uint32_t index) const;

    /// The first place that bears the hash's tag and is accepted.
    template <class Table, class Predicate>
    std::optional<std::uint32_t> probe(std::uint64_t hash, Predicate accepts) const;

    chunk bytes_;
    std::uint32_t size_;
    std::uint32_t piece_count_ = 0;
    std::uint32_t pieces_end_ = 0;

    // Where the parts of the trailer start.
    std::uint32_t shapes_ = 0;
    std::uint32_t offsets_ = 0;
    std::uint32_t slots_ = 0;
};

using block_ptr = std::shared_ptr<const block>;

} // namespace troupe
