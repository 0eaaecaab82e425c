#include "persistence/segment/segment.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "persistence/files/checksum.hpp"
#include "persistence/segment/compression.hpp"

namespace troupe {

segment::segment(segment_id id, std::string path, std::unique_ptr<readable_file> file,
                 segment_index index, block_cache& cache, std::unique_ptr<block_shelf> shelf)
    : id_(id), path_(std::move(path)), file_(std::move(file)), index_(std::move(index)),
      cache_(cache), shelf_(std::move(shelf)) {
    const std::string& first = index_.blocks.front().first_row;
    shared_prefix_.assign(first.begin(), std::ranges::mismatch(first, index_.last_row).in1);
    index_.blocks.shrink_to_fit();
    prefixes_.reserve(index_.blocks.size());
    constexpr std::size_t shelf_file_and_references = 1280;
    index_bytes_ = sizeof *this + shelf_file_and_references;
    index_bytes_ += index_.rows.words().size() * sizeof(std::uint64_t);
    for (const block_entry& entry : index_.blocks) {
        prefixes_.push_back(key_prefix(entry.first_row, shared_prefix_.size()));
        constexpr std::size_t place_and_prefix = 32;
        index_bytes_ += sizeof entry + entry.first_row.size() + place_and_prefix;
    }
    shelf_->grow_to(index_.blocks.size());
    cache_.charge(static_cast<std::ptrdiff_t>(index_bytes_));
}

segment::~segment() {
    cache_.charge(-static_cast<std::ptrdiff_t>(index_bytes_));
}

std::shared_ptr<const segment> segment::open(file_system& files, segment_id id,
                                             const std::string& name, block_cache& cache,
                                             bool in_memory) {
    const std::string path = files.path_of(name);
    auto file = files.open(name);
    segment_index index = segment_index::read(*file, path);
    return std::make_shared<segment>(id, path, std::move(file), std::move(index), cache,
                                     std::make_unique<block_shelf>(cache, in_memory));
}

block_ptr segment::read_block(std::uint32_t number) const {
    const block_entry& entry = index_.blocks[number];
    auto bytes = allocate_chunk(entry.stored_size);
    file_->read(entry.offset, {bytes.get(), entry.stored_size});
    const std::string_view stored(bytes.get(), entry.stored_size);
    bool intact = checksum(stored, entry.offset) == entry.checksum;
    if (intact && entry.stored_size != entry.size) {
        auto expanded = allocate_chunk(entry.size);
        intact = decompress(index_.compression, stored, {expanded.get(), entry.size});
        bytes = std::move(expanded);
    }
    if (!intact) {
        throw_damaged(path_, fmt::format("the block at byte {} fails its checksum", entry.offset));
    }
    return std::make_shared<block>(std::move(bytes), entry.size);
}

void segment::verify() const {
    segment_index::read(*file_, path_);
    for (std::uint32_t number = 0; number < block_count(); ++number) {
        read_block(number);
    }
}

std::uint32_t segment::blocks_before(std::string_view row) const {
    if (const int order = row.substr(0, shared_prefix_.size()).compare(shared_prefix_);
        order != 0) {
        return order < 0 ? 0 : block_count();
    }
    const std::uint64_t prefix = key_prefix(row, shared_prefix_.size());
    // Halves without a branch: with random keys, half of the branches would be mispredicted.
    const std::uint64_t* low = prefixes_.data();
    for (std::size_t left = prefixes_.size(); left > 1; left -= left / 2) {
        low += low[(left / 2) - 1] < prefix ? left / 2 : 0;
    }
    low += *low < prefix ? 1 : 0;
    const auto before = static_cast<std::uint32_t>(low - prefixes_.data());
    if (before == block_count() || *low != prefix) {
        return before;
    }
    const auto found =
        std::partition_point(index_.blocks.begin() + before, index_.blocks.end(),
                             [row](const block_entry& entry) { return entry.first_row < row; });
    return static_cast<std::uint32_t>(found - index_.blocks.begin());
}

std::uint32_t segment::block_for(std::string_view row) const {
    const std::uint32_t before = blocks_before(row);
    const bool begins_block =
        before != block_count() && prefixes_[before] == key_prefix(row, shared_prefix_.size()) &&
        index_.blocks[before].first_row == row && !index_.blocks[before].first_qualifier;
    return begins_block || before == 0 ? before : before - 1;
}

bool segment_slice::is_partial() const {
    const segment_index& index = source->index();
    return !range.contains(index.blocks.front().first_row) || !range.contains(index.last_row);
}

std::pair<std::uint32_t, std::uint32_t> segment_slice::blocks() const {
    const std::uint32_t end =
        range.end.empty() ? source->block_count() : source->blocks_before(range.end);
    const bool past_last_row = range.start > source->index().last_row;
    return {past_last_row ? end : std::min(source->block_for(range.start), end), end};
}

std::uint64_t segment_slice::stored_bytes() const {
    const auto [first, end] = blocks();
    const auto& entries = source->index().blocks;
    return first == end
               ? 0
               : entries[end - 1].offset + entries[end - 1].stored_size - entries[first].offset;
}

} // namespace troupe
