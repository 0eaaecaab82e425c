#include "cli/transfer/row_reader.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "cli/transfer/file_format.hpp"
#include "cli/transfer/json_lines.hpp"
#include "cli/transfer/layout.hpp"
#include "cli/transfer/terminal.hpp"
#include "protocol/json/value.hpp"
#include "protocol/model/request.hpp"

namespace troupe::transfer {
namespace {

std::string fault_of(parse_outcome outcome) {
    return outcome == parse_outcome::too_wide
               ? "it has more than " + counted(max_fields, "field")
               : "a quoted field is not closed before the next separator; "
                 "double any quote within it";
}

/// Makes a row of a record's fields.
class field_mapper {
public:
    /// Admits the columns. The layout must outlive it.
    field_mapper(layout& named, const import_options& options, row_sink& sink)
        : layout_(named), sink_(sink) {
        for (column& each : named.columns) {
            if (each.role == column_role::cell) {
                sink_.admit(each);
            }
        }
        check_distinct(named.columns, options.columns.empty() ? "the header" : "--columns");
    }

    /// Gives the key, if the record has the right number of fields.
    std::optional<std::string_view> take(const record& given, line_span lines) {
        if (given.blank()) {
            return std::nullopt;
        }
        const std::vector<field>& fields = given.fields;
        const std::size_t width = layout_.columns.size();
        if (fields.size() < width ||
            !std::all_of(fields.begin() + width, fields.end(),
                         [](const field& extra) { return extra.text.empty(); })) {
            sink_.bad_line(lines, fmt::format("expected {}, found {}", counted(width, "field"),
                                              fields.size()));
            return std::nullopt;
        }

        std::string_view key;
        cells_.clear();
        for (std::size_t index = 0; index < width; ++index) {
            const column& target = layout_.columns[index];
            if (target.role == column_role::key) {
                key = value_of(fields[index]);
            } else if (target.role == column_role::cell && !fields[index].absent()) {
                cells_.add({target.family, target.qualifier, value_of(fields[index])});
            }
        }
        deliver(sink_, lines, key, cells_);
        return key;
    }

    std::uint64_t unguarded() const {
        return unguarded_;
    }

private:
    std::string_view value_of(const field& given) {
        if (layout_.guarded && given.text.starts_with('\'') && needs_guard(given.text)) {
            ++unguarded_;
            return given.text.substr(1);
        }
        return given.text;
    }

    const layout& layout_;
    row_sink& sink_;
    cell_list cells_;
    std::uint64_t unguarded_ = 0;
};

class delimited_reader {
public:
    delimited_reader(input& file, const import_options& options, row_sink& sink)
        : file_(file), sink_(sink), layout_(read_layout(file, options)),
          fields_(layout_, options, sink) {
        for (const std::string& note : layout_.notes) {
            sink_.note(note);
        }
        if (!layout_.notes.empty() && options.columns.empty()) {
            note_columns();
        }
        note_encoding();
    }

    void read() {
        while (!file_.text().empty() || !file_.ended()) {
            const auto outcome = parse_record(file_.text(), file_.ended(), layout_.syntax, record_);
            if (outcome == parse_outcome::needs_more) {
                file_.extend();
            } else if (outcome == parse_outcome::complete) {
                take_record();
            } else {
                skip_malformed_line(outcome);
            }
        }
        if (totals_line_ > 0) {
            sink_.note(fmt::format(
                "Line {} looks like a row of totals, and is loaded as any other.", totals_line_));
        }
        if (fields_.unguarded() > 0) {
            sink_.note(fmt::format("Removed from {} the apostrophe that an export puts before a "
                                   "formula; --raw keeps it.",
                                   counted(fields_.unguarded(), "value")));
        }
    }

private:
    /// Excel on Windows saves CSV in the machine's code page, with nothing to say so.
    void note_encoding() {
        // The text that has been read may end within a character.
        const std::string_view text = file_.text();
        if (!is_utf8(file_.ended() ? text : text.substr(0, text.find_last_of("\r\n") + 1))) {
            sink_.note("The file is not UTF-8, and its bytes are loaded as they are. If it is "
                       "text, load it with --encoding, such as cp1252.");
        }
    }

    void note_columns() {
        constexpr std::size_t shown = 20;
        std::string names;
        for (std::size_t index = 0; index < std::min(shown, layout_.columns.size()); ++index) {
            names += (index > 0 ? "," : "") + name_of(layout_.columns[index]);
        }
        sink_.note("Columns: " + names + (layout_.columns.size() > shown ? ",..." : ""));
    }

    void take_record() {
        const line_span lines{file_.line(), file_.line() + record_.lines - 1};
        file_.consume(record_.size, record_.lines);
        rereading_allowance_ += 8 * record_.size;
        if (const std::optional<std::string_view> key = fields_.take(record_, lines)) {
            const bool totals = key == "Total" || key == "TOTAL" || key == "Grand Total";
            totals_line_ = totals ? lines.first : 0;
        }
    }

    /// Only its first line is given up, since a stray quote makes good lines look like its field.
    void skip_malformed_line(parse_outcome outcome) {
        const line_span lines{file_.line(), file_.line()};
        if (record_.size > rereading_allowance_) {
            throw error(error_code::invalid_argument,
                        fmt::format("line {} and many before it have quotes that do not pair up; "
                                    "if quotes are ordinary characters here, give --no-quotes",
                                    lines.first));
        }
        rereading_allowance_ -= record_.size;
        rereading_allowance_ += 8 * file_.take_line()->size();
        sink_.bad_line(lines, fault_of(outcome));
    }

    input& file_;
    row_sink& sink_;
    layout layout_;
    field_mapper fields_;
    record record_;
    std::uint64_t totals_line_ = 0;
    /// Keeps the time spent on malformed lines in proportion to the file.
    std::uint64_t rereading_allowance_ = input::max_line_size;
};

class delimited_records final : public record_reader {
public:
    delimited_records(dialect syntax, const import_options& options, row_sink& sink)
        : sink_(sink), layout_{syntax, parse_columns(options.columns)},
          fields_(layout_, options, sink) {}

    void take(std::string_view text) override {
        for (; !text.empty(); text.remove_prefix(record_.size)) {
            const parse_outcome outcome = parse_record(text, true, layout_.syntax, record_);
            if (outcome != parse_outcome::complete) {
                sink_.bad_line({}, fault_of(outcome));
                return;
            }
            fields_.take(record_, {});
        }
    }

private:
    row_sink& sink_;
    layout layout_;
    field_mapper fields_;
    record record_;
};

bool is_json(const input& file, const import_options& options) {
    if (const auto format = stated_format(options)) {
        return format == file_format::json_lines;
    }
    const std::size_t first = file.text().find_first_not_of(" \r\n");
    return first != std::string_view::npos &&
           (file.text()[first] == '{' || file.text()[first] == '[') && options.separator.empty();
}

} // namespace

void read_rows(input& file, const import_options& options, row_sink& sink) {
    for (std::uint64_t line = 0; line < options.skip_lines && file.take_line(); ++line) {
    }
    if (is_json(file, options)) {
        read_json_lines(file, options, sink);
    } else {
        delimited_reader(file, options, sink).read();
    }
}

std::unique_ptr<record_reader> make_record_reader(const import_options& options, row_sink& sink) {
    if (options.header == true || options.skip_lines > 0 || !options.encoding.empty()) {
        throw error(error_code::invalid_argument,
                    "--header, --skip-lines and --encoding are for files; leave them out");
    }
    const std::optional<file_format> format = stated_format(options);
    if (format == file_format::json_lines && !options.key.empty()) {
        return make_json_records(options, sink);
    }
    if (!format || format == file_format::json_lines || options.columns.empty() ||
        !options.key.empty()) {
        throw error(error_code::invalid_argument,
                    "say what the records hold: --format json with --key MEMBER, or --format csv "
                    "or tsv with --columns KEY,f:a,f:b");
    }
    const char separator =
        stated_separator(options).value_or(format == file_format::csv ? ',' : '\t');
    return std::make_unique<delimited_records>(dialect{separator, !options.no_quotes}, options,
                                               sink);
}

void deliver(row_sink& sink, line_span lines, std::string_view key, const cell_list& cells) {
    if (key.empty()) {
        sink.bad_line(lines, "the row key is missing or empty");
    } else if (key.size() > max_row_key_size) {
        sink.bad_line(lines, "the row key is longer than " + counted(max_row_key_size, "byte"));
    } else if (cells.empty()) {
        sink.bad_line(lines, "it has a key and no value, and a row cannot be empty");
    } else {
        sink.row(lines, key, cells.span());
    }
}

} // namespace troupe::transfer
