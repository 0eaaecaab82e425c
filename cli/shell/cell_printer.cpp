#include "cli/shell/cell_printer.hpp"

#include <fmt/core.h>

#include "cli/shell/console.hpp"
#include "cli/shell/text.hpp"

namespace troupe::shell {

namespace {

constexpr std::size_t output_batch = 64 << 10;

/// The left column takes a quarter of the screen. A longer entry pushes the right one along.
std::string left_column(std::string_view text, bool heading, std::size_t screen_width) {
    return fmt::format(fmt::runtime(heading ? "{:{}}  " : " {:{}} "), text,
                       std::max<std::size_t>(screen_width / 4, 1));
}

std::string_view marker_name(cell_type type) {
    switch (type) {
    case cell_type::delete_family:
        return "DeleteFamily";
    case cell_type::delete_family_version:
        return "DeleteFamilyVersion";
    case cell_type::delete_version:
        return "Delete";
    default:
        return "DeleteColumn";
    }
}

/// Counts characters, so that none is cut in half.
void shorten(std::string& text, std::size_t length) {
    if (text.size() <= length) {
        return;
    }
    for (std::size_t index = 0; index < text.size(); ++index) {
        if ((text[index] & 0xc0) != 0x80 && length-- == 0) {
            text.resize(index);
        }
    }
}

} // namespace

std::string two_columns(std::string_view left, std::string_view right, bool heading) {
    return left_column(readable(left), heading, console::width()) + readable(right) + '\n';
}

cell_printer::cell_printer(cell_format format)
    : format_(std::move(format)),
      names_(*(format_.general->shows_names ? format_.general : cell_format().general)),
      screen_width_(console::width()), last_stamp_text_(format_stamp(last_stamp_)) {}

void cell_printer::print_get(cell_span cells) {
    for (const cell& shown : cells) {
        std::string column;
        append_column_name(column, shown);
        output_ += left_column(column, false, screen_width_);
        append_content(shown);
    }
}

void cell_printer::print_scanned(const row_view& row) {
    const std::string start = left_column(names_.show(row.key), false, screen_width_) + "column=";
    for (const cell& shown : row.cells) {
        output_ += start;
        append_column_name(output_, shown);
        output_ += ", ";
        append_content(shown);
    }
    if (screen_width_ > 0) {
        flush();
    }
}

void cell_printer::flush() {
    console::write(std::string_view(output_).substr(0, std::exchange(whole_lines_, 0)));
    output_.clear();
}

void cell_printer::append_column_name(std::string& to, const cell& shown) const {
    to += names_.show(shown.family);
    to += ':';
    to += names_.show(shown.qualifier);
}

void cell_printer::append_content(const cell& shown) {
    output_ += "timestamp=";
    output_ += stamp_text(shown.stamp);
    if (shown.type == cell_type::put) {
        output_ += ", value=";
        output_ += show_value(shown);
    } else {
        output_ += ", type=";
        output_ += marker_name(shown.type);
    }
    output_ += '\n';
    whole_lines_ = output_.size();
    if (whole_lines_ >= output_batch) {
        flush();
    }
}

std::string_view cell_printer::stamp_text(stamp at) {
    if (at != last_stamp_) {
        last_stamp_ = at;
        last_stamp_text_ = format_stamp(at);
    }
    return last_stamp_text_;
}

std::string cell_printer::show_value(const cell& shown) {
    const converter* chosen = format_.general;
    if (!format_.columns.empty()) {
        const auto own = format_.columns.find(fmt::format("{}:{}", shown.family, shown.qualifier));
        chosen = own != format_.columns.end() ? own->second : chosen;
    }
    std::string text = chosen->show(shown.value);
    shorten(text, format_.max_length);
    return text;
}

} // namespace troupe::shell
