#include "persistence/segment/segment_writer.hpp"

#include <algorithm>
#include <bit>

#include "persistence/files/checksum.hpp"
#include "persistence/segment/compression.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

constexpr std::uint32_t cells_per_piece = 64;

/// Regions split between blocks, and thousands of small rows would fold into one. So a segment's
/// first blocks of them are shorter.
bool starts_early_block(const piece& next, std::uint64_t rows_before) {
    return !next.continuation && next.cells.bytes.size() < folding::largest_piece &&
           rows_before >= 256 && rows_before <= 4096 && std::has_single_bit(rows_before);
}

} // namespace

void remove_unfinished(file_system& files, const std::string& name) {
    attempt([&] {
        files.remove(name);
        return done{};
    });
}

segment_writer::segment_writer(file_system& files, segment_id id, std::string name,
                               const family_settings& settings, block_cache& cache, bool displace)
    : files_(files), id_(id), name_(std::move(name)), settings_(settings), cache_(cache),
      displace_(displace), shelf_(std::make_unique<block_shelf>(cache, settings.in_memory)),
      block_(settings.block_size) {
    index_.compression = settings.compression;
}

segment_writer::~segment_writer() {
    if (file_) {
        file_.reset();
        remove_unfinished(files_, name_);
    }
}

void segment_writer::add(std::string_view row, const cell& added) {
    const cell_run so_far = piece_.run();
    // A key is repeated in each piece, so a long one must not be most of it.
    const std::size_t full = std::max<std::size_t>(settings_.block_size / 4, row.size() * 4);
    if (so_far.bytes.size() >= full ||
        (so_far.count >= cells_per_piece && so_far.bytes.size() >= row.size() * 4)) {
        add_piece(row, so_far, true);
        piece_.clear();
    }
    note_cell(added);
    piece_.add(added);
}

void segment_writer::finish_row(std::string_view row) {
    if (piece_.run().count != 0) {
        add_piece(row, piece_.run(), false);
        piece_.clear();
    }
}

void segment_writer::add_row(std::string_view row, const cell_run& cells) {
    add_piece(row, cells, false);
    for (const cell& added : cell_span(cells.bytes)) {
        note_cell(added);
    }
}

void segment_writer::note_cell(const cell& added) {
    index_.latest = std::max(index_.latest, added.stamp);
    ++index_.counts.cells;
    if (added.type == cell_type::put) {
        index_.earliest_put = std::min(index_.earliest_put, added.stamp);
    } else if (added.type == cell_type::delete_family) {
        ++index_.counts.family_markers;
    } else if (added.type == cell_type::delete_column) {
        ++index_.counts.column_markers;
    } else if (added.type == cell_type::delete_version ||
               added.type == cell_type::delete_family_version) {
        index_.latest_version_delete = std::max(index_.latest_version_delete, added.stamp);
    }
}

void segment_writer::add_piece(std::string_view row, const cell_run& cells, bool continued) {
    const piece next{row, cells, within_row_, continued};
    within_row_ = continued;
    const std::uint64_t hash = hash_row(row);
    if (!block_.empty() &&
        (starts_early_block(next, index_.counts.rows) || !block_.try_add(next, hash))) {
        write_block();
    }
    if (block_.empty()) {
        index_.blocks.push_back(
            {std::string(row), std::optional<std::string>(next.first_qualifier())});
        block_.try_add(next, hash);
    }
    if (!next.continuation) {
        index_.last_row = row;
        ++index_.counts.rows;
        if (settings_.bloom_filter) {
            row_hashes_.push_back(hash);
        }
    }
}

void segment_writer::write_block() {
    block_ptr finished = block_.finish();
    const std::string_view stored = compress(index_.compression, finished->bytes(), compressed_);
    block_entry& entry = index_.blocks.back();
    entry.offset = offset_;
    entry.checksum = checksum(stored, offset_);
    entry.stored_size = static_cast<std::uint32_t>(stored.size());
    entry.size = static_cast<std::uint32_t>(finished->bytes().size());
    if (!file_) {
        file_ = files_.create(name_);
    }
    file_->append(stored);
    offset_ += stored.size();

    const auto number = static_cast<std::uint32_t>(index_.blocks.size() - 1);
    shelf_->grow_to(number + 1);
    if (settings_.cache_blocks && displace_) {
        shelf_->insert(number, std::move(finished));
    } else {
        shelf_->offer(number, std::move(finished));
    }
}

std::shared_ptr<const segment> segment_writer::finish() {
    if (block_.empty()) {
        return nullptr;
    }
    write_block();
    if (settings_.bloom_filter) {
        index_.rows = bloom_filter::of(row_hashes_);
    }
    file_->append(index_.encode());
    file_->sync();
    auto readable = files_.open(name_);
    file_.reset();
    return std::make_shared<segment>(id_, files_.path_of(name_), std::move(readable),
                                     std::move(index_), cache_, std::move(shelf_));
}

} // namespace troupe
