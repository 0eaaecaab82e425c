// An immutable, sorted file of one family's cells. Thread-safe.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "persistence/manifest/manifest.hpp"
#include "persistence/segment/block_cache.hpp"
#include "persistence/segment/segment_index.hpp"

namespace troupe {

class segment {
public:
    segment(segment_id id, std::string path, std::unique_ptr<readable_file> file,
            segment_index index, block_cache& cache, std::unique_ptr<block_shelf> shelf);
    ~segment();

    /// Reads the file's index. Throws `error` if it is missing or damaged.
    static std::shared_ptr<const segment> open(file_system& files, segment_id id,
                                               const std::string& name, block_cache& cache,
                                               bool in_memory);

    segment_id id() const {
        return id_;
    }

    const segment_index& index() const {
        return index_;
    }

    std::uint32_t block_count() const {
        return static_cast<std::uint32_t>(index_.blocks.size());
    }

    block_shelf& shelf() const {
        return *shelf_;
    }

    /// Blocks on the disk. Throws `error` (data_damaged or io_failed), naming the file.
    block_ptr read_block(std::uint32_t number) const;

    /// Reads every block from the disk, and throws as `read_block` does.
    void verify() const;

    /// For copying it to another node.
    const readable_file& file() const {
        return *file_;
    }

    /// How many blocks begin with a row before this one.
    std::uint32_t blocks_before(std::string_view row) const;

    /// The block where the row begins, if the segment has it, or else where the row before ends.
    std::uint32_t block_for(std::string_view row) const;

    /// The block where the row begins. Nothing if the segment surely lacks the row.
    std::optional<std::uint32_t> locate(std::string_view row, std::uint64_t hash) const {
        const bool may_hold = index_.rows.may_hold(hash) && row <= index_.last_row &&
                              row >= index_.blocks.front().first_row;
        return may_hold ? std::optional(block_for(row)) : std::nullopt;
    }

private:
    segment_id id_;
    std::string path_;
    std::unique_ptr<readable_file> file_;
    segment_index index_;
    block_cache& cache_;
    std::unique_ptr<block_shelf> shelf_;
    std::size_t index_bytes_ = 0;

    // Searches run over eight bytes of each block's first row, after those that all rows share.
    std::string shared_prefix_;
    std::vector<std::uint64_t> prefixes_;
};

/// The part of a segment that a region refers to.
struct segment_slice {
    std::shared_ptr<const segment> source;
    key_range range;
    sequence loaded_at{}; ///< As in its reference. Reads from before it see none of the slice.

    /// Whether the segment has rows outside the range.
    bool is_partial() const;

    /// The first block, and the one after the last, that may hold rows of the range.
    std::pair<std::uint32_t, std::uint32_t> blocks() const;

    std::uint64_t stored_bytes() const;
};

} // namespace troupe
