// Writes one segment from cells in order. It blocks on the disk.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "persistence/segment/block_builder.hpp"
#include "persistence/segment/segment.hpp"

namespace troupe {

/// Never throws: if it fails, the next start removes the file.
void remove_unfinished(file_system& files, const std::string& name);

class segment_writer {
public:
    /// Blocks enter the cache as they are written: at the cost of others if `displace` is set.
    segment_writer(file_system& files, segment_id id, std::string name,
                   const family_settings& settings, block_cache& cache, bool displace);
    segment_writer(const segment_writer&) = delete;
    segment_writer& operator=(const segment_writer&) = delete;

    /// Removes the file unless it was finished.
    ~segment_writer();

    // A row is its cells and then `finish_row`, or one `add_row`.
    void add(std::string_view row, const cell& added);
    void finish_row(std::string_view row);
    void add_row(std::string_view row, const cell_run& cells);

    /// The file's bytes are durable on return, but not its name. Null if no cell was added.
    std::shared_ptr<const segment> finish();

private:
    void note_cell(const cell& added);
    void add_piece(std::string_view row, const cell_run& cells, bool continued);
    void write_block();

    file_system& files_;
    segment_id id_;
    std::string name_;
    family_settings settings_;
    block_cache& cache_;
    bool displace_;

    std::unique_ptr<appendable_file> file_; ///< Set while the file is unfinished.
    std::unique_ptr<block_shelf> shelf_;
    segment_index index_;
    std::vector<std::uint64_t> row_hashes_;
    run_builder piece_;
    bool within_row_ = false;
    block_builder block_;
    std::string compressed_;
    std::uint64_t offset_ = 0;
};

} // namespace troupe
