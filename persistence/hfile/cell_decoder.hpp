// The cells of an HFile's data block, in any of the stock encodings.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "persistence/hfile/tags.hpp"

namespace troupe::hfile {

/// What follows each value, as the file's info says.
struct cell_layout {
    bool has_tags = false;
    bool compresses_tags = false;
    bool has_write_numbers = false;
};

struct keyed_cell {
    std::string_view row;
    troupe::cell cell;
};

/// The row of a key as HBase lays it out. Throws `error` if it is malformed.
std::string_view row_of_key(std::string_view key);

/// Calls throw `error` for malformed bytes.
class cell_decoder {
public:
    explicit cell_decoder(cell_layout layout = {}) : layout_(layout) {}

    /// The contents must last until the next block.
    void start_block(std::string_view contents, bool is_encoded);

    bool has_more() const {
        return !in_.rest().empty();
    }

    /// It lasts until the next call.
    const keyed_cell& next();

private:
    enum class encoding : std::uint16_t {
        none = 0,
        prefix = 2,
        diff = 3,
        fast_diff = 4,
        row_index = 7,
    };

    void read_plain();
    void read_prefix();
    void read_diff();
    void read_fast_diff();
    void read_names_over_last();
    void read_suffix(bool in_delta_block);
    void take_key(std::string_view key);
    void take_names(std::string_view names);
    void take_type(std::uint8_t code);

    cell_layout layout_;
    encoding encoding_ = encoding::none;
    checked_reader in_{{}};
    tag_reader tags_;
    keyed_cell current_;

    // What a cell of a delta encoding may share with the one before.
    std::string key_; ///< With DIFF and FAST_DIFF, without its stamp and type.
    std::string_view sized_family_;
    std::size_t key_size_ = 0;
    std::size_t value_size_ = 0;
};

} // namespace troupe::hfile
