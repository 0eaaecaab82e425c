#include "persistence/segment/block.hpp"

#include <algorithm>

namespace troupe {

namespace {

// A slot is a piece's offset plus one, under the low byte of its row's hash. Zero is empty.
using slot = std::uint32_t;
constexpr int offset_bits = 24;
constexpr slot offset_mask = (slot{1} << offset_bits) - 1;

std::uint32_t slot_count(std::size_t pieces) {
    return static_cast<std::uint32_t>(pieces + (pieces / 4) + 1);
}

std::size_t trailer_size(std::size_t pieces) {
    return (pieces + slot_count(pieces) + 1) * sizeof(std::uint32_t);
}

std::uint32_t home_slot(std::uint64_t hash, std::uint32_t slots) {
    return static_cast<std::uint32_t>((((hash >> 8) & 0xffff'ffff) * slots) >> 32);
}

slot tag_of(std::uint64_t hash) {
    return static_cast<slot>(hash) << offset_bits;
}

std::size_t size_bound(const piece& next) {
    constexpr std::size_t three_varints = 11;
    return three_varints + next.row.size() + next.cells.bytes.size();
}

char* store_sized(char* to, std::string_view bytes) {
    to = store_varint(to, bytes.size());
    return to + bytes.copy(to, bytes.size());
}

} // namespace

std::optional<std::string_view> piece::first_qualifier() const {
    return continuation ? std::optional(cell_span(cells.bytes).begin()->qualifier) : std::nullopt;
}

block::block(chunk bytes, std::uint32_t size)
    : bytes_(std::move(bytes)), size_(size),
      piece_count_(load<std::uint32_t>(bytes_.get() + size - sizeof(std::uint32_t))),
      pieces_end_(static_cast<std::uint32_t>(size - trailer_size(piece_count_))) {}

const char* block::slot_at(std::uint32_t number) const {
    return bytes_.get() + pieces_end_ + (piece_count_ * sizeof(std::uint32_t)) +
           (number * sizeof(slot));
}

void block::prefetch_slot(std::uint64_t hash) const {
    prefetch(slot_at(home_slot(hash, slot_count(piece_count_))));
}

template <class Predicate>
std::optional<std::uint32_t> block::probe(std::uint64_t hash, Predicate accepts) const {
    const std::uint32_t slots = slot_count(piece_count_);
    for (std::uint32_t at = home_slot(hash, slots);; at = at + 1 == slots ? 0 : at + 1) {
        const auto entry = load<slot>(slot_at(at));
        if (entry == 0) {
            return std::nullopt;
        }
        const std::uint32_t offset = (entry & offset_mask) - 1;
        if ((entry & ~offset_mask) == tag_of(hash) && accepts(offset)) {
            return offset;
        }
    }
}

void block::prefetch_row(std::uint64_t hash) const {
    if (const auto offset = probe(hash, [](std::uint32_t /*offset*/) { return true; })) {
        prefetch(bytes_.get() + *offset, pieces_end_ / piece_count_);
    }
}

std::optional<std::uint32_t> block::find(std::string_view row, std::uint64_t hash) const {
    return probe(hash, [&](std::uint32_t offset) {
        return trusted_reader(bytes_.get() + offset).sized() == row;
    });
}

bool block_builder::fits(const piece& next) const {
    return empty() || size_ + size_bound(next) + trailer_size(offsets_.size() + 1) <= capacity_;
}

void block_builder::add(const piece& next, std::uint64_t row_hash) {
    if (empty()) {
        capacity_ = std::max(block_size_, size_bound(next) + trailer_size(1));
        bytes_ = allocate_chunk(capacity_);
    }
    const auto offset = static_cast<std::uint32_t>(size_);
    offsets_.push_back(offset);
    if (!next.continuation) {
        rows_.emplace_back(row_hash, offset);
    }
    char* end = store_sized(bytes_.get() + size_, next.row);
    end = store_varint(end, (std::uint64_t{next.cells.count} << block::flag_bits) |
                                (next.cells.plain ? block::plain : 0) |
                                (next.continuation ? block::continuation : 0) |
                                (next.continued ? block::continued : 0));
    size_ = store_sized(end, next.cells.bytes) - bytes_.get();
}

block_ptr block_builder::finish() {
    const std::size_t offsets_size = offsets_.size() * sizeof(std::uint32_t);
    std::memcpy(bytes_.get() + size_, offsets_.data(), offsets_size);

    char* table = bytes_.get() + size_ + offsets_size;
    const std::uint32_t slots = slot_count(offsets_.size());
    std::memset(table, 0, slots * sizeof(slot));
    for (const auto& [hash, offset] : rows_) {
        std::uint32_t at = home_slot(hash, slots);
        while (load<slot>(table + (at * sizeof(slot))) != 0) {
            at = at + 1 == slots ? 0 : at + 1;
        }
        store<slot>(table + (at * sizeof(slot)), tag_of(hash) | (offset + 1));
    }
    store(table + (slots * sizeof(slot)), static_cast<std::uint32_t>(offsets_.size()));

    const std::size_t size = size_ + trailer_size(offsets_.size());
    if (size < capacity_ - (capacity_ / 8)) {
        auto smaller = allocate_chunk(size);
        std::memcpy(smaller.get(), bytes_.get(), size);
        bytes_ = std::move(smaller);
    }
    size_ = 0;
    offsets_.clear();
    rows_.clear();
    return std::make_shared<block>(std::move(bytes_), static_cast<std::uint32_t>(size));
}

} // namespace troupe
