// The syntax of CSV and TSV: RFC 4180, with any separator and any line end.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace troupe::transfer {

struct dialect {
    char separator = ',';
    bool quotes = true;
    bool padded = false;       ///< A space follows each separator.
    bool lone_returns = false; ///< A CR with no LF after it ends a line.
};

/// The size of the line end at `at`; 0 if none is there.
inline std::size_t line_end_size(std::string_view text, std::size_t at, bool lone_returns) {
    if (text[at] != '\r') {
        return text[at] == '\n' ? 1 : 0;
    }
    return text.substr(at + 1, 1) == "\n" ? 2 : static_cast<std::size_t>(lone_returns);
}

struct line_extent {
    std::size_t length = 0; ///< Without the line end.
    std::size_t size = 0;
};

line_extent first_line(std::string_view text, bool lone_returns);

struct field {
    std::string_view text;
    bool quoted = false;

    /// An empty field is an absent cell, and `""` an empty value.
    bool absent() const {
        return text.empty() && !quoted;
    }
};

/// Its fields point into the text that was parsed, or into the record.
struct record {
    std::vector<field> fields;
    std::size_t size = 0;    ///< In bytes, with the line end.
    std::uint64_t lines = 0; ///< More than one if a quoted field has line breaks.
    std::deque<std::string> unquoted;

    /// Whether it holds nothing but separators and spaces.
    bool blank() const;
};

enum class parse_outcome : std::uint8_t {
    complete,
    needs_more,
    bad_quote, ///< `size` is how far the parser had to look to tell.
    too_wide,
};

inline constexpr std::size_t max_fields = 2'000'000;

/// Parses the record at the start of `text`. `at_end` says that nothing follows `text`.
/// A quote within a field is an ordinary character. With tabs, so is one at the start of a field
/// that does not end with one.
parse_outcome parse_record(std::string_view text, bool at_end, const dialect& syntax,
                           record& parsed);

bool needs_quotes(std::string_view text, char separator);

/// Whether a file whose first field is bare could be taken for another format or encoding.
bool could_mislead(std::string_view first_field);

/// Appends the text, in quotes if it needs them or if `force_quotes`.
void append_field(std::string& to, std::string_view text, char separator,
                  bool force_quotes = false);

/// Whether a spreadsheet would run the value, ignoring apostrophes in front. An export puts one
/// more in front of such a value, and an import of an export takes it away.
bool needs_guard(std::string_view value);

} // namespace troupe::transfer
