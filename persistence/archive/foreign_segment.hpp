// Segments that come from outside. A checksum shows that bytes are as they were written, and not
// that they were written well. These calls throw `error` (data_damaged), naming `path`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "persistence/segment/segment.hpp"

namespace troupe {

/// That its blocks are in order, lie within the file, and have sizes that can be true.
void check_foreign_index(const segment_index& index, std::uint64_t file_size,
                         const std::string& path);

void check_block_checksum(std::string_view stored, const block_entry& entry,
                          const std::string& path);

/// Its checksum and all its insides. The index has passed `check_foreign_index`.
void check_foreign_block(std::string_view stored, const segment_index& index, std::size_t number,
                         const std::string& path);

/// Checks the index now, and each block whenever it is read.
std::shared_ptr<const segment> open_foreign_segment(segment_id id, const std::string& path,
                                                    std::unique_ptr<readable_file> file,
                                                    segment_index index, block_cache& cache);

} // namespace troupe
