// A block of a segment, as it is read: pieces of rows, their offsets, and a hash table of rows.
// The layout is in docs/formats.md.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "persistence/cell_run.hpp"
#include "persistence/chunk.hpp"

namespace troupe {

/// A row, or a part of a wide one, so that finding a column never walks more than one piece.
struct piece {
    std::string_view row;
    cell_run cells;
    bool continuation = false; ///< The piece before holds the same row.
    bool continued = false;    ///< The piece after does.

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
        return load<std::uint32_t>(bytes_.get() + pieces_end_ + (index * sizeof(std::uint32_t)));
    }

    piece piece_at(std::uint32_t offset) const {
        trusted_reader in(bytes_.get() + offset);
        const std::string_view row = in.sized();
        const std::uint64_t header = in.varint();
        return {
            row,
            {in.sized(), static_cast<std::uint32_t>(header >> flag_bits), (header & plain) != 0},
            (header & continuation) != 0,
            (header & continued) != 0};
    }

    /// The offset of the piece after this one, if the block has another.
    std::optional<std::uint32_t> offset_after(const piece& last) const {
        const auto end = last.cells.bytes.data() + last.cells.bytes.size() - bytes_.get();
        return end == pieces_end_ ? std::nullopt : std::optional<std::uint32_t>(end);
    }

    /// The offset of the row's first piece.
    std::optional<std::uint32_t> find(std::string_view row, std::uint64_t hash) const;

    /// How many pieces, from the first, satisfy `before`.
    template <class Predicate>
    std::uint32_t count_leading(Predicate before) const {
        std::uint32_t low = 0;
        for (std::uint32_t high = piece_count_; low < high;) {
            const std::uint32_t middle = (low + high) / 2;
            if (before(piece_at(offset_of(middle)))) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /// Its key and first cell.
    void prefetch_piece(std::uint32_t index) const {
        if (index < piece_count_) {
            prefetch(bytes_.get() + offset_of(index), 128);
        }
    }

    void prefetch_offsets() const {
        prefetch(bytes_.get() + pieces_end_, piece_count_ * sizeof(std::uint32_t));
    }

    // The two loads that `find` waits for, in order.
    void prefetch_slot(std::uint64_t hash) const;
    void prefetch_row(std::uint64_t hash) const;

    static constexpr std::uint64_t plain = 1;
    static constexpr std::uint64_t continuation = 2;
    static constexpr std::uint64_t continued = 4;
    static constexpr int flag_bits = 3;

private:
    const char* slot_at(std::uint32_t number) const;

    /// The first offset that bears the hash's tag and is accepted.
    template <class Predicate>
    std::optional<std::uint32_t> probe(std::uint64_t hash, Predicate accepts) const;

    chunk bytes_;
    std::uint32_t size_;
    std::uint32_t piece_count_;
    std::uint32_t pieces_end_;
};

using block_ptr = std::shared_ptr<const block>;

class block_builder {
public:
    explicit block_builder(std::size_t block_size) : block_size_(block_size) {}

    bool empty() const {
        return offsets_.empty();
    }

    /// An empty block takes a piece of any size.
    bool fits(const piece& next) const;

    void add(const piece& next, std::uint64_t row_hash);

    /// Leaves the builder empty.
    block_ptr finish();

private:
    std::size_t block_size_;
    chunk bytes_;
    std::size_t capacity_ = 0;
    std::size_t size_ = 0;
    std::vector<std::uint32_t> offsets_;
    std::vector<std::pair<std::uint64_t, std::uint32_t>> rows_; ///< Hash and offset.
};

} // namespace troupe
