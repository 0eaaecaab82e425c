#include "cli/transfer/layout.hpp"

#include <algorithm>
#include <map>
#include <span>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include "cli/transfer/sample.hpp"
#include "protocol/model/error.hpp"

namespace troupe::transfer {
namespace {

using records = std::span<const sampled_record>;

enum class verdict : std::uint8_t { header, likely_header, unclear, data };

std::string trimmed(const std::string& text) {
    return std::string(absl::StripAsciiWhitespace(text));
}

std::vector<std::string> names_in(const sampled_record& line) {
    std::vector<std::string> names(line.width());
    std::transform(line.fields.begin(), line.fields.begin() + names.size(), names.begin(), trimmed);
    return names;
}

/// Numbers, amounts, dates and times.
bool is_numeric(const std::string& text) {
    return text.find_first_not_of("0123456789+-.,:/$% TZeE") == std::string::npos &&
           text.find_first_of("0123456789") < 3 && !absl::ascii_isalpha(text.front());
}

/// With each run of digits as one `0`, so that `row7` and `row12` are alike.
std::string shape_of(const std::string& text) {
    std::string shape;
    for (const char byte : text) {
        if (!absl::ascii_isdigit(byte) || !shape.ends_with('0')) {
            shape += absl::ascii_isdigit(byte) ? '0' : byte;
        }
    }
    return shape;
}

bool has_digit(const std::string& text) {
    return std::ranges::any_of(text, absl::ascii_isdigit);
}

/// The values that a column has below the first line.
std::vector<std::string> below(records lines, std::size_t position) {
    std::vector<std::string> values;
    for (const sampled_record& line : lines.subspan(1)) {
        if (position < line.fields.size() && !line.fields[position].empty()) {
            values.push_back(trimmed(line.fields[position]));
        }
    }
    return values;
}

/// Whether a word stands above numbers.
bool heads_numbers(records lines, std::size_t position) {
    const std::vector<std::string> values = below(lines, position);
    const std::string& name = lines.front().fields[position];
    return absl::ascii_isalpha(name[0]) && !has_digit(name) && !values.empty() &&
           std::ranges::all_of(values, is_numeric);
}

/// Whether the first line is a header, by its looks and by how it differs from the rest.
verdict judge(records lines) {
    const std::vector<std::string> names = names_in(lines.front());
    if (std::ranges::any_of(names, is_key_marker) || is_key_like(names.front())) {
        return verdict::header;
    }
    bool contrast = false;
    bool like_data = false;
    for (std::size_t position = 0; position < names.size(); ++position) {
        const std::string& name = names[position];
        const std::vector<std::string> values = below(lines, position);
        const bool same_shape = std::ranges::count(values, shape_of(name), shape_of) > 0;
        if (position == 0 && (is_numeric(name) || (has_digit(name) && same_shape))) {
            return verdict::data;
        }
        contrast |= heads_numbers(lines, position);
        like_data |= is_numeric(name) || same_shape || name.find('@') != std::string::npos;
    }
    if (like_data) {
        return verdict::unclear;
    }
    const bool qualified =
        names.size() > 1 && std::all_of(names.begin() + 1, names.end(), is_qualified);
    return contrast || qualified ? verdict::header : verdict::likely_header;
}

std::size_t key_place(const std::vector<column>& columns) {
    return std::ranges::find(columns, column_role::key, &column::role) - columns.begin();
}

/// Whether the first line is a header, when the columns are named anyway. It takes a field that
/// has its column's name, since a key such as `ID` may well be data.
verdict judge_by_names(records lines, const std::vector<column>& columns) {
    const std::vector<std::string> names = names_in(lines.front());
    if (std::ranges::equal(names, columns, {}, {}, name_of)) {
        return verdict::header;
    }
    if (names.size() != columns.size() || std::ranges::any_of(names, is_numeric)) {
        return verdict::data;
    }
    const std::size_t key = key_place(columns);
    bool any_match = false;
    bool all_match = !has_digit(names[key]);
    for (std::size_t position = 0; position < names.size(); ++position) {
        const std::string& name = names[position];
        if (columns[position].role == column_role::cell) {
            const bool match =
                !name.empty() &&
                (absl::EqualsIgnoreCase(name, columns[position].qualifier) ||
                 absl::EqualsIgnoreCase(column_named(name).qualifier, columns[position].qualifier));
            any_match |= match;
            all_match &= match && name.size() > 1;
        }
    }
    if (is_key_marker(names[key]) || is_key_like(names[key]) || heads_numbers(lines, key)) {
        return any_match ? verdict::header : verdict::unclear;
    }
    return all_match ? verdict::header : verdict::data;
}

/// Whether the key is in quotes, and no other field is without need.
bool is_marked_as_data(const sampled_record& line, std::size_t key) {
    return key < line.quotes.size() && line.quotes[key] != quoting::bare &&
           std::ranges::count(line.quotes, quoting::needless) ==
               (line.quotes[key] == quoting::needless ? 1 : 0);
}

verdict judge(records lines, const std::vector<column>& columns) {
    return is_marked_as_data(lines.front(), key_place(columns)) ? verdict::data
                                                                : judge_by_names(lines, columns);
}

std::size_t usual_field_count(records lines) {
    std::map<std::size_t, std::size_t> counts;
    std::size_t usual = 0;
    for (const sampled_record& line : lines) {
        const std::size_t fields = line.fields.size();
        if (fields > 1 && ++counts[fields] >= counts[usual]) {
            usual = fields;
        }
    }
    return usual;
}

/// How many fields the table's lines fill.
std::size_t table_width(records lines) {
    const std::size_t usual = usual_field_count(lines);
    std::size_t width = 0;
    for (const sampled_record& line : lines) {
        width = std::max(width, line.fields.size() == usual ? line.width() : 0);
    }
    return width;
}

/// The first line that has a name for every column; the first name may be empty.
std::size_t first_full_line(records lines) {
    const std::size_t width = table_width(lines);
    const auto full = std::ranges::find_if(lines, [&](const sampled_record& line) {
        return width > 1 && line.width() >= width &&
               std::count(line.fields.begin() + 1, line.fields.begin() + width, "") == 0;
    });
    return full == lines.end() ? 0 : full - lines.begin();
}

[[noreturn]] void refuse(const sampled_record& line, std::string_view reason) {
    throw error(error_code::invalid_argument, fmt::format("line {} {}", line.line, reason));
}

/// `Name` and `NAME` become `name`, as in SQL; `firstName` stays.
std::string folded(const std::string& name) {
    const auto hump = std::ranges::adjacent_find(name, [](char left, char right) {
        return absl::ascii_islower(left) && absl::ascii_isupper(right);
    });
    return hump == name.end() && !is_qualified(name) ? absl::AsciiStrToLower(name) : name;
}

/// `--columns` goes by position, which is a mistake if the header has its names elsewhere.
void check_same_order(const sampled_record& header, const std::vector<column>& columns) {
    std::map<std::string, std::size_t> positions;
    const std::vector<std::string> names = names_in(header);
    for (std::size_t position = 0; position < names.size(); ++position) {
        positions.emplace(column_named(folded(names[position])).qualifier, position);
    }
    for (std::size_t position = 0; position < std::min(columns.size(), names.size()); ++position) {
        const column& given = columns[position];
        const auto found = positions.find(given.qualifier);
        if (given.role == column_role::cell && found != positions.end() &&
            column_named(folded(names[position])).qualifier != given.qualifier) {
            refuse(header, fmt::format("has {} as field {}, but --columns has it as field {}; "
                                       "list the columns in the file's order",
                                       quote(given.qualifier), found->second + 1, position + 1));
        }
    }
}

/// The header's place among the lines. What is above it is a title. Nothing if there is no header.
std::optional<std::size_t> find_header(records lines, const import_options& options,
                                       const std::vector<column>& columns) {
    if (options.header) {
        return *options.header ? std::optional<std::size_t>(0) : std::nullopt;
    }
    const auto judge_from = [&](std::size_t first) {
        return columns.empty() ? judge(lines.subspan(first)) : judge(lines.subspan(first), columns);
    };
    const sampled_record& top = lines.front();
    const verdict of_top = top.width() > 0 ? judge_from(0) : verdict::data;
    const bool marked = std::ranges::any_of(top.fields, is_key_marker);

    if (const std::size_t full = first_full_line(lines); full > 0 && !marked) {
        const verdict of_full = judge_from(full);
        if (of_full == verdict::header || (of_full == verdict::likely_header && top.width() == 1)) {
            return full;
        }
        if (!columns.empty() && of_full == verdict::unclear && top.width() == 1) {
            refuse(lines[full], "could be a header below a title, or data; give --skip-lines and "
                                "--header, or --no-header");
        }
        if (columns.empty() && top.width() == 1) {
            refuse(top, "has one field and is not followed by a header; if it is a title, give "
                        "--skip-lines");
        }
    }
    if (of_top == verdict::unclear && options.key.empty()) {
        check_same_order(top, columns);
        refuse(top, "could be a header or data; give --header or --no-header");
    }
    return of_top == verdict::data && options.key.empty() ? std::nullopt
                                                          : std::optional<std::size_t>(0);
}

column numbered_column(std::size_t position) {
    return {.qualifier = fmt::format("c{}", position + 1)};
}

void name_by_header(layout& found, const sampled_record& header, const import_options& options) {
    if (header.fields.empty()) {
        refuse(header, "is the header, and has a quote that is not closed properly");
    }
    const std::vector<std::string> names = names_in(header);
    const std::size_t key = key_position(names, options.key);
    for (std::size_t position = 0; position < names.size(); ++position) {
        found.columns.push_back(names[position].empty() ? numbered_column(position)
                                                        : column_named(folded(names[position])));
    }
    found.columns[key] = {.role = column_role::key};
    found.guarded = names[key] == key_name;
    if (names.size() == 1 && !is_key_marker(names[key])) {
        refuse(header, "has one field, but a row needs a key and a value; check --separator");
    }
    if (!is_key_marker(names[key])) {
        found.notes.push_back(fmt::format("Line {} is the header, and its column {} the row key.",
                                          header.line, quote(names[key])));
    }
}

void name_by_position(layout& found, records lines) {
    const std::size_t width = table_width(lines);
    if (width < 2) {
        refuse(lines.front(),
               "has one field, but a row needs a key and a value; check --separator");
    }
    for (std::size_t position = 0; position < width; ++position) {
        found.columns.push_back(numbered_column(position));
    }
    found.columns.front() = {.role = column_role::key};
    found.notes.emplace_back("There is no header: the first column is the row key, and the others "
                             "are numbered. --columns names them.");
}

/// A file of CR line ends that also has an LF would be read as one long header, and load nothing.
void check_line_ends(records lines) {
    const sampled_record& top = lines.front();
    for (std::size_t position = 0; position < top.fields.size(); ++position) {
        const bool bare = top.quotes[position] == quoting::bare;
        if (bare && trimmed(top.fields[position]).find('\r') != std::string::npos) {
            refuse(top, "has a lone CR, but the file also has LF; give it one kind of line "
                        "end, or give --columns");
        }
    }
}

} // namespace

bool resembles_header(const std::vector<std::string>& fields, const std::vector<column>& columns) {
    const sampled_record line{.fields = fields};
    return judge_by_names(records(&line, 1), columns) != verdict::data;
}

layout read_layout(input& file, const import_options& options) {
    layout found{.guarded = true};
    std::optional<std::size_t> width;
    if (!options.columns.empty()) {
        found.columns = parse_columns(options.columns);
        width = found.columns.size();
    }
    if (!options.key.empty() && (width || options.header == false)) {
        throw error(error_code::invalid_argument,
                    "--key names a column of the header; with --columns, write KEY in its place");
    }
    const sample taken = take_sample(file, options, width);
    found.syntax = taken.syntax;
    if (taken.records.empty()) {
        return found;
    }

    if (!width) {
        check_line_ends(taken.records);
    }
    const std::optional<std::size_t> place = find_header(taken.records, options, found.columns);
    if (place > 0) {
        found.notes.push_back(
            fmt::format("Skipped the title above line {}.", taken.records[*place].line));
    }
    if (place) {
        const sampled_record& header = taken.records[*place];
        if (width) {
            check_same_order(header, found.columns);
            found.guarded = std::ranges::count(header.fields, key_name) > 0;
            found.notes.push_back(fmt::format("Skipped line {}, the header.", header.line));
        } else {
            name_by_header(found, header, options);
        }
        file.consume(header.end, header.next_line - file.line());
    } else if (!width) {
        name_by_position(found, taken.records);
    }
    if (found.syntax.padded) {
        found.notes.emplace_back("The space after each separator is not part of the values.");
    }
    found.guarded &= !options.raw;
    return found;
}

} // namespace troupe::transfer
