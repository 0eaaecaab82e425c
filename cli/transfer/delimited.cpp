#include "cli/transfer/delimited.hpp"

#include <algorithm>
#include <charconv>

#include <absl/strings/ascii.h>

#include "cli/transfer/columns.hpp"

namespace troupe::transfer {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// A quote that is still open after this much is taken for a stray one.
constexpr std::size_t max_quoted_size = 100 << 20;

std::uint64_t line_breaks(std::string_view text, bool lone_returns) {
    std::uint64_t breaks = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        breaks += line_end_size(text, at, lone_returns) == 1 ? 1 : 0;
    }
    return breaks;
}

/// The first quote after `opening` that is not doubled.
std::size_t closing_quote(std::string_view text, std::size_t opening) {
    std::size_t at = text.find('"', opening + 1);
    while (at != none && at + 1 < text.size() && text[at + 1] == '"') {
        at = text.find('"', at + 2);
    }
    return at;
}

std::string_view without_doubled_quotes(std::string_view text, record& owner) {
    if (text.find('"') == none) {
        return text;
    }
    std::string& plain = owner.unquoted.emplace_back();
    for (std::size_t at = 0; at < text.size(); at += text[at] == '"' ? 2 : 1) {
        plain += text[at];
    }
    return plain;
}

bool is_number(std::string_view text) {
    const std::string_view digits = text.substr(1);
    double number = 0;
    return digits.find_first_of("0123456789.") == 0 &&
           std::from_chars(digits.begin(), digits.end(), number).ptr == digits.end();
}

} // namespace

line_extent first_line(std::string_view text, bool lone_returns) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (const std::size_t end = line_end_size(text, at, lone_returns); end > 0) {
            return {at, at + end};
        }
    }
    return {text.size(), text.size()};
}

bool record::blank() const {
    return std::ranges::all_of(fields, [](const field& each) {
        return each.text.empty() || (!each.quoted && each.text.find_first_not_of(" \t") == none);
    });
}

parse_outcome parse_record(std::string_view text, bool at_end, const dialect& syntax,
                           record& parsed) {
    const auto ends_field = [&](std::size_t at) {
        return at == text.size() || text[at] == syntax.separator || text[at] == '\n' ||
               (text[at] == '\r' && (line_end_size(text, at, syntax.lone_returns) > 0 ||
                                     (at + 1 == text.size() && !at_end)));
    };
    parsed.fields.clear();
    parsed.unquoted.clear();
    parsed.lines = 1;

    std::size_t at = 0;
    for (;; ++at) {
        if (syntax.padded && at > 0 && at < text.size() && text[at] == ' ') {
            ++at;
        }
        const std::size_t start = at;
        if (syntax.quotes && at < text.size() && text[at] == '"') {
            const std::size_t closing = closing_quote(text, start);
            if (closing == none && !at_end && text.size() - start < max_quoted_size) {
                return parse_outcome::needs_more;
            }
            if (closing != none && ends_field(closing + 1)) {
                const std::string_view inside = text.substr(start + 1, closing - start - 1);
                parsed.fields.push_back({without_doubled_quotes(inside, parsed), true});
                parsed.lines += line_breaks(inside, syntax.lone_returns);
                at = closing + 1;
            } else if (syntax.separator != '\t') {
                parsed.size = std::min(closing, text.size());
                return parse_outcome::bad_quote;
            }
        }
        if (at == start) {
            while (!ends_field(at)) {
                ++at;
            }
            parsed.fields.push_back({text.substr(start, at - start)});
        }
        if (at == text.size() || text[at] != syntax.separator) {
            break;
        }
        if (parsed.fields.size() == max_fields) {
            parsed.size = at;
            return parse_outcome::too_wide;
        }
    }

    if (at + 1 >= text.size() && !at_end) {
        return parse_outcome::needs_more;
    }
    parsed.size = std::min(text.size(), at + (text.substr(at, 2) == "\r\n" ? 2 : 1));
    return parse_outcome::complete;
}

bool needs_quotes(std::string_view text, char separator) {
    // Some spreadsheets split a CSV file at semicolons, which could uncover a formula.
    const char other_separator = separator == ',' ? ';' : separator;
    bool special = text.empty() || text.front() == ' ';
    for (const char byte : text) {
        special |= static_cast<unsigned char>(byte) < ' ' || byte == '"' || byte == separator ||
                   byte == other_separator;
    }
    return special;
}

bool could_mislead(std::string_view first_field) {
    return first_field.empty() || !absl::ascii_isalnum(first_field.front()) ||
           first_field.starts_with("sep=") || first_field.starts_with(key_name);
}

void append_field(std::string& to, std::string_view text, char separator, bool force_quotes) {
    if (!force_quotes && !needs_quotes(text, separator)) {
        to += text;
        return;
    }
    to += '"';
    for (const char byte : text) {
        to.append(byte == '"' ? 2 : 1, byte);
    }
    to += '"';
}

bool needs_guard(std::string_view value) {
    while (!value.empty() && (value.front() == '\'' || value.front() == ' ')) {
        value.remove_prefix(1);
    }
    switch (value.empty() ? '\0' : value.front()) {
    case '=':
    case '@':
    case '\t':
    case '\r':
    case '\n':
        return true;
    case '+':
    case '-':
        return !is_number(value);
    default:
        return false;
    }
}

} // namespace troupe::transfer
