// Prints the cells of gets and scans, as HBase's shell does, while they arrive.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "cli/shell/converter.hpp"
#include "protocol/model/row.hpp"

namespace troupe::shell {

struct cell_format {
    const converter* general = &find_converter("toStringBinary");
    std::map<std::string, const converter*, std::less<>> columns; ///< By `family:qualifier`.
    std::size_t max_length = std::string::npos;                   ///< Of a value, as shown.
};

/// Two columns, aligned if the output is a terminal.
std::string two_columns(std::string_view left, std::string_view right, bool heading);

class cell_printer {
public:
    explicit cell_printer(cell_format format);

    void print_get(cell_span cells);
    void print_scanned(const row_view& row);

    /// Call it at the end, and before reporting an error.
    void flush();

private:
    void append_column_name(std::string& to, const cell& shown) const;
    void append_content(const cell& shown);
    std::string_view stamp_text(stamp at);
    std::string show_value(const cell& shown);

    cell_format format_;
    const converter& names_;
    std::size_t screen_width_;
    std::string output_;
    std::size_t whole_lines_ = 0; ///< Their size in `output_`.
    stamp last_stamp_{};
    std::string last_stamp_text_;
};

} // namespace troupe::shell
