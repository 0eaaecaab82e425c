#include "persistence/segment/block.hpp"

namespace troupe {

using namespace block_layout;

std::optional<std::string_view> piece::first_qualifier() const {
    return continuation ? std::optional(cell_span(cells.bytes).begin()->qualifier) : std::nullopt;
}

block::block(chunk bytes, std::uint32_t size) : bytes_(std::move(bytes)), size_(size) {
    const auto counts = load<std::uint32_t>(at(size - sizeof(std::uint32_t)));
    const std::uint32_t shapes = counts >> shapes_shift;
    piece_count_ = counts - (shapes << shapes_shift);
    if (shapes == 0) {
        pieces_end_ = shapes_ = offsets_ = size - trailer_size(piece_count_);
        slots_ = offsets_ + (piece_count_ * sizeof(std::uint32_t));
    } else {
        shapes_ = size - folded_trailer_size(piece_count_, shapes);
        offsets_ = shapes_ + (shapes * sizeof(shape_entry));
        slots_ = offsets_ + folded_offsets_size(piece_count_);
        pieces_end_ = load<shape_entry>(at(shapes_)).offset;
    }
}

std::uint32_t block::offset_of_group(std::uint32_t index) const {
    return load<std::uint16_t>(at(offsets_ + (index / records_per_offset * sizeof(std::uint16_t))));
}

std::uint32_t block::offset_of_record(std::uint32_t index) const {
    std::uint32_t offset = offset_of_group(index);
    // Or each step would wait for the cache miss of the one before.
    prefetch(at(offset), pieces_end_ / piece_count_ * ((index % records_per_offset) + 2));
    for (index %= records_per_offset; index > 0; --index) {
        offset += shape_of(offset).record_size;
    }
    return offset;
}

void block::prefetch_slot(std::uint64_t hash) const {
    const std::size_t home =
        table_of_offsets::home(hash, table_of_offsets::slot_count(piece_count_));
    if (is_folded()) {
        prefetch(at(slots_ + (home * sizeof(table_of_numbers::slot))));
        prefetch(at(pieces_end_), slots_ - pieces_end_);
    } else {
        prefetch(at(slots_ + (home * sizeof(table_of_offsets::slot))));
    }
}

template <class Table, class Predicate>
std::optional<std::uint32_t> block::probe(std::uint64_t hash, Predicate accepts) const {
    using slot = typename Table::slot;
    const std::uint32_t slots = Table::slot_count(piece_count_);
    for (std::uint32_t next = Table::home(hash, slots);; next = next + 1 == slots ? 0 : next + 1) {
        const std::uint32_t entry = load<slot>(at(slots_ + (next * sizeof(slot))));
        if (entry == 0) {
            return std::nullopt;
        }
        const std::uint32_t place = (entry & Table::place_mask) - 1;
        if ((entry & ~Table::place_mask) == Table::tag(hash) && accepts(place)) {
            return place;
        }
    }
}

void block::prefetch_row(std::uint64_t hash) const {
    const auto any = [](std::uint32_t /*place*/) { return true; };
    const std::size_t usual_size = pieces_end_ / piece_count_;
    if (!is_folded()) {
        if (const auto offset = probe<table_of_offsets>(hash, any)) {
            prefetch(at(*offset), usual_size);
        }
    } else if (const auto index = probe<table_of_numbers>(hash, any)) {
        prefetch(at(offset_of_group(*index)), usual_size * ((*index % records_per_offset) + 3));
    }
}

std::optional<piece> block::find(std::string_view row, std::uint64_t hash,
                                 folding::piece_buffer& room) const {
    piece found;
    const auto holds_row = [&](std::uint32_t offset) {
        found = piece_at(offset, room);
        return found.row == row;
    };
    const auto record_holds_row = [&](std::uint32_t index) {
        return holds_row(offset_of_record(index));
    };
    const auto place = is_folded() ? probe<table_of_numbers>(hash, record_holds_row)
                                   : probe<table_of_offsets>(hash, holds_row);
    return place ? std::optional(found) : std::nullopt;
}

} // namespace troupe
