// Reads the cells of an HFile of version 3, from first to last. It holds a few megabytes, or one
// block if that is larger. The indexes and Bloom filters are passed over, however deep they are.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "persistence/hfile/block_reader.hpp"
#include "persistence/hfile/cell_decoder.hpp"

namespace troupe::hfile {

/// Calls block, and throw `error` with the file's name: `unsupported` or `too_large` for a file
/// that Troupe does not read, and `invalid_argument` for a corrupt one.
class reader {
public:
    /// The file must outlive it.
    reader(const readable_file& file, std::string name);

    /// As the file's info has it. Empty if there are no cells.
    const std::string& last_row() const {
        return last_row_;
    }

    /// It lasts until the next call. Null after the last, once the file has proved to be whole.
    const keyed_cell* next();

private:
    void open(const readable_file& file);
    void read_info(std::string_view contents);
    bool enter_next_block();

    /// Puts the file's name into what `work` throws.
    template <class Work>
    auto naming_file(Work work) const;

    std::string name_;
    std::optional<block_reader> blocks_;
    cell_decoder cells_;
    std::string last_row_;
    std::uint64_t next_block_ = 0;
    std::uint64_t last_block_ = 0;
    std::uint64_t stated_cells_ = 0;
    std::uint64_t cells_read_ = 0;
};

} // namespace troupe::hfile
