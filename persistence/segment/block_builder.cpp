#include "persistence/segment/block_builder.hpp"

#include <algorithm>
#include <cstring>

namespace troupe {

using namespace block_layout;

namespace {

/// This many also give the trailer the bytes that `unfold` reads past the last shape.
constexpr std::size_t fewest_to_fold = 16;
constexpr std::size_t most_to_fold = 4000;
static_assert(most_to_fold <= table_of_numbers::place_mask);

std::uint64_t header_of(const piece& next) {
    return (std::uint64_t{next.cells.count} << flag_bits) | (next.cells.plain ? plain : 0) |
           (next.continuation ? continuation : 0) | (next.continued ? continued : 0);
}

std::size_t size_bound(const piece& next) {
    constexpr std::size_t three_varints = 11;
    return three_varints + next.row.size() + next.cells.bytes.size();
}

std::size_t store_piece(char* to, const piece& next) {
    return store_sized(store_varint(store_sized(to, next.row), header_of(next)), next.cells.bytes) -
           to;
}

/// Writes the slots of a block's hash table.
template <class Table>
class table_writer {
public:
    table_writer(char* start, std::size_t pieces)
        : start_(start), slots_(Table::slot_count(pieces)) {
        std::memset(start, 0, Table::size(pieces));
    }

    void add(std::uint64_t hash, std::size_t place) {
        std::uint32_t next = Table::home(hash, slots_);
        while (load<slot>(at(next)) != 0) {
            next = next + 1 == slots_ ? 0 : next + 1;
        }
        store(at(next), static_cast<slot>(Table::tag(hash) | (place + 1)));
    }

    char* end() const {
        return at(slots_);
    }

private:
    using slot = typename Table::slot;

    char* at(std::size_t number) const {
        return start_ + (number * sizeof(slot));
    }

    char* start_;
    std::uint32_t slots_;
};

} // namespace

bool block_builder::try_add(const piece& next, std::uint64_t row_hash) {
    if (empty()) {
        capacity_ = std::max(block_size_, size_bound(next) + trailer_size(1));
        bytes_ = allocate_chunk(capacity_);
    }
    const bool fits_unfolded =
        bytes_ && size_ + size_bound(next) + trailer_size(rows_.size() + 1) <= capacity_;
    if (!fits_unfolded && bytes_ && !folding_pays()) {
        return false;
    }
    const bool is_folded = may_fold_ && try_to_fold(next);
    if (!fits_unfolded && !is_folded) {
        return false;
    }
    rows_.push_back({row_hash, static_cast<std::uint32_t>(size_), !next.continuation});
    if (fits_unfolded) {
        size_ += store_piece(bytes_.get() + size_, next);
        may_fold_ = is_folded && (rows_.size() < 4 * fewest_to_fold || folding_pays());
    } else {
        bytes_.reset();
    }
    return true;
}

bool block_builder::try_to_fold(const piece& next) {
    const std::size_t room = std::min(block_size_, largest_folded);
    const std::size_t trailer = folded_trailer_size(rows_.size() + 1, folder_.shape_count() + 1);
    if (next.continuation || next.continued || size_bound(next) > folding::largest_piece ||
        rows_.size() == most_to_fold || trailer >= room) {
        return false;
    }
    folding::piece_buffer bytes;
    return folder_.try_add({bytes.data(), store_piece(bytes.data(), next)}, room - trailer);
}

/// Folded rows are slower to read, so it must save a third.
bool block_builder::folding_pays() const {
    const std::size_t folded =
        folder_.size() + folded_trailer_size(rows_.size(), folder_.shape_count());
    return may_fold_ && rows_.size() >= fewest_to_fold &&
           folded * 3 <= (size_ + trailer_size(rows_.size())) * 2;
}

block_ptr block_builder::finish() {
    block_ptr finished = !bytes_ || folding_pays() ? finish_folded() : finish_unfolded();
    rows_.clear();
    bytes_.reset();
    size_ = 0;
    folder_.clear();
    may_fold_ = true;
    return finished;
}

block_ptr block_builder::finish_unfolded() {
    char* next = bytes_.get() + size_;
    table_writer<table_of_offsets> table(next + (rows_.size() * sizeof(std::uint32_t)),
                                         rows_.size());
    for (const added_piece& each : rows_) {
        store(next, each.offset);
        next += sizeof each.offset;
        if (each.starts_row) {
            table.add(each.hash, each.offset);
        }
    }
    store(table.end(), static_cast<std::uint32_t>(rows_.size()));

    const std::size_t size = size_ + trailer_size(rows_.size());
    if (size < capacity_ - (capacity_ / 8)) {
        auto smaller = allocate_chunk(size);
        std::memcpy(smaller.get(), bytes_.get(), size);
        bytes_ = std::move(smaller);
    }
    return std::make_shared<block>(std::move(bytes_), static_cast<std::uint32_t>(size));
}

block_ptr block_builder::finish_folded() const {
    const folding::folder::folded parts = folder_.fold();
    const std::size_t shapes = parts.shape_offsets.size();
    const std::size_t size = parts.bytes.size() + folded_trailer_size(rows_.size(), shapes);
    chunk bytes = allocate_chunk(size);
    char* next = bytes.get() + parts.bytes.copy(bytes.get(), parts.bytes.size());
    for (std::size_t shape = 0; shape < shapes; ++shape, next += sizeof(shape_entry)) {
        store(next, shape_entry{parts.shape_offsets[shape], parts.record_sizes[shape]});
    }
    for (std::size_t index = 0; index < rows_.size(); index += records_per_offset) {
        store(next, parts.record_offsets[index]);
        next += sizeof(std::uint16_t);
    }
    table_writer<table_of_numbers> table(next, rows_.size());
    for (std::size_t index = 0; index < rows_.size(); ++index) {
        table.add(rows_[index].hash, index);
    }
    store(table.end(), static_cast<std::uint32_t>(rows_.size() | (shapes << shapes_shift)));
    return std::make_shared<block>(std::move(bytes), static_cast<std::uint32_t>(size));
}

} // namespace troupe
