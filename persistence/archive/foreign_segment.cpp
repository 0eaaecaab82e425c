#include "persistence/archive/foreign_segment.hpp"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "persistence/archive/object_store.hpp"
#include "persistence/files/checksum.hpp"
#include "persistence/segment/block_check.hpp"
#include "persistence/segment/compression.hpp"

namespace troupe {

namespace {

bool has_possible_size(const block_entry& entry, compression method) {
    // Zstandard's four bytes for a run of 128 KiB. LZ4 counts in an `int`.
    const std::uint64_t greatest_ratio = method == compression::none ? 1 : 32 << 10;
    return entry.stored_size > 0 && entry.size >= entry.stored_size &&
           entry.size <= entry.stored_size * greatest_ratio &&
           std::cmp_less_equal(entry.size, std::numeric_limits<int>::max());
}

bool is_out_of_order(const block_entry& before, const block_entry& entry) {
    return entry.first_qualifier ? std::tie(entry.first_row, entry.first_qualifier) <
                                       std::tie(before.first_row, before.first_qualifier)
                                 : entry.first_row <= before.first_row;
}

/// Stands between a segment and its file, which the segment reads a block at a time.
class block_checking_file final : public readable_file {
public:
    block_checking_file(std::unique_ptr<readable_file> source, std::string path)
        : source_(std::move(source)), path_(std::move(path)) {}

    void check_against(const segment_index& index) {
        index_ = &index;
    }

    std::uint64_t size() const override {
        return source_->size();
    }

    void read(std::uint64_t offset, std::span<char> into) const override {
        source_->read(offset, into);
        const auto& blocks = index_->blocks;
        const auto found = std::ranges::lower_bound(blocks, offset, {}, &block_entry::offset);
        if (found != blocks.end() && found->offset == offset && found->stored_size == into.size()) {
            check_foreign_block({into.data(), into.size()}, *index_, found - blocks.begin(), path_);
        }
    }

private:
    std::unique_ptr<readable_file> source_;
    std::string path_;
    const segment_index* index_ = nullptr;
};

} // namespace

void check_foreign_index(const segment_index& index, std::uint64_t file_size,
                         const std::string& path) {
    const auto is_possible = [&](const block_entry& entry) {
        return has_possible_size(entry, index.compression) &&
               entry.offset + entry.stored_size <= file_size;
    };
    const auto& blocks = index.blocks;
    if (blocks.front().first_qualifier || index.last_row < blocks.back().first_row ||
        !std::ranges::all_of(blocks, is_possible) ||
        std::ranges::adjacent_find(blocks, is_out_of_order) != blocks.end()) {
        throw_bad_object(path, "its index is malformed");
    }
}

void check_block_checksum(std::string_view stored, const block_entry& entry,
                          const std::string& path) {
    if (checksum(stored, entry.offset) != entry.checksum) {
        throw_bad_object(path,
                         fmt::format("the block at byte {} fails its checksum", entry.offset));
    }
}

void check_foreign_block(std::string_view stored, const segment_index& index, std::size_t number,
                         const std::string& path) {
    const block_entry& entry = index.blocks[number];
    check_block_checksum(stored, entry, path);
    const chunk expanded = entry.size == entry.stored_size ? chunk() : allocate_chunk(entry.size);
    if ((expanded && !decompress(index.compression, stored, {expanded.get(), entry.size})) ||
        !is_well_formed_block({expanded ? expanded.get() : stored.data(), entry.size}, index,
                              number)) {
        throw_bad_object(path, fmt::format("the block at byte {} is malformed", entry.offset));
    }
}

std::shared_ptr<const segment> open_foreign_segment(segment_id id, const std::string& path,
                                                    std::unique_ptr<readable_file> file,
                                                    segment_index index, block_cache& cache) {
    check_foreign_index(index, file->size(), path);
    auto checking = std::make_unique<block_checking_file>(std::move(file), path);
    block_checking_file& reading = *checking;
    auto opened = std::make_shared<segment>(id, path, std::move(checking), std::move(index), cache,
                                            std::make_unique<block_shelf>(cache, false));
    reading.check_against(opened->index());
    return opened;
}

} // namespace troupe
