// What a segment knows about its blocks. It is written at the end of the file, and stays in memory.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "persistence/files/file_system.hpp"
#include "persistence/segment/bloom_filter.hpp"
#include "protocol/model/schema.hpp"

namespace troupe {

struct block_entry {
    std::string first_row;
    std::optional<std::string> first_qualifier; ///< If the block begins within its first row.
    std::uint64_t offset = 0;
    std::uint64_t checksum = 0;    ///< Of the stored bytes, seeded with the offset.
    std::uint32_t stored_size = 0; ///< Equal to `size` if the block is not compressed.
    std::uint32_t size = 0;
};

struct cell_counts {
    std::uint64_t rows = 0;
    std::uint64_t cells = 0;
    std::uint64_t family_markers = 0;
    std::uint64_t column_markers = 0;
};

struct segment_index {
    std::vector<block_entry> blocks; ///< At least one.
    std::string last_row;
    bloom_filter rows;
    troupe::compression compression = compression::none;
    stamp earliest_put = latest_stamp;
    stamp latest{0};
    stamp latest_version_delete{0}; ///< Of the markers that mask exactly one stamp.
    cell_counts counts;

    /// The index and the footer that end a file.
    std::string encode() const;

    /// Throws `error` (data_damaged), naming `path`.
    static segment_index read(const readable_file& file, const std::string& path);
};

/// Stands for the whole file, yet reads only its footer: that has the checksum of the index, which
/// has those of the blocks.
std::uint64_t fingerprint_of(const readable_file& segment_file);

} // namespace troupe
