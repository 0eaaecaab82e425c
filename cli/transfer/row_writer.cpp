#include "cli/transfer/row_writer.hpp"

#include <algorithm>
#include <optional>

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include "cli/transfer/delimited.hpp"
#include "cli/transfer/file_format.hpp"
#include "cli/transfer/json_lines.hpp"
#include "cli/transfer/layout.hpp"
#include "cli/transfer/sample.hpp"
#include "cli/transfer/terminal.hpp"
#include "protocol/model/error.hpp"

namespace troupe::transfer {
namespace {

/// As many as a spreadsheet has. With more, most of a CSV file would be separators.
constexpr std::size_t max_found_columns = 16'384;

/// Finds a cell's place among columns.
class column_index {
public:
    explicit column_index(std::vector<column> columns) {
        for (column& each : columns) {
            add(std::move(each));
        }
    }

    const std::vector<column>& columns() const {
        return columns_;
    }

    void add(column added) {
        if (added.role == column_role::cell) {
            places_.emplace(added.family + ':' + added.qualifier, columns_.size());
        }
        columns_.push_back(std::move(added));
    }

    std::optional<std::size_t> find(const cell& sought) {
        // Rows mostly have the same columns in the same order.
        if (++last_ < columns_.size() && columns_[last_].qualifier == sought.qualifier &&
            columns_[last_].family == sought.family) {
            return last_;
        }
        (name_.assign(sought.family) += ':') += sought.qualifier;
        const auto found = places_.find(name_);
        return found == places_.end() ? std::nullopt : std::optional(last_ = found->second);
    }

private:
    std::vector<column> columns_;
    absl::flat_hash_map<std::string, std::size_t> places_;
    std::size_t last_ = 0;
    std::string name_;
};

struct delimited_style {
    char separator = ',';
    bool header = true;
    bool guarded = true;
};

class delimited_writer final : public row_writer {
public:
    delimited_writer(output& file, delimited_style style, std::vector<column> columns)
        : file_(file), style_(style), index_(std::move(columns)), values_(index_.columns().size()) {
        if (style_.header) {
            std::vector<std::string> names(values_.size());
            std::ranges::transform(index_.columns(), names.begin(), name_of);
            std::ranges::copy(names, values_.begin());
            write_line();
        }
    }

    std::size_t write(const row_view& row) override {
        for (std::size_t place = 0; place < values_.size(); ++place) {
            const bool is_key = index_.columns()[place].role == column_role::key;
            values_[place] = is_key ? std::optional(row.key) : std::nullopt;
        }
        std::size_t cells = 0;
        for (const cell& each : row.cells) {
            if (const auto place = index_.find(each)) {
                values_[*place] = each.value;
                ++cells;
            }
        }
        if (cells > 0) {
            write_line();
        }
        return cells;
    }

    void finish() override {}

private:
    void write_line() {
        std::string& line = file_.buffer();
        const bool mark_as_data = could_pass_for_header();
        for (std::size_t place = 0; place < values_.size(); ++place) {
            const std::optional<std::string_view>& value = values_[place];
            const bool marked = mark_as_data && index_.columns()[place].role == column_role::key;
            if (value && is_guarded(*value)) {
                append_field(line, '\'' + std::string(*value), style_.separator, marked);
            } else if (value) {
                const bool opens_file = lines_ == 0 && place == 0 && !style_.header;
                append_field(line, *value, style_.separator,
                             marked || (opens_file && could_mislead(*value)));
            }
            line += style_.separator;
        }
        line.back() = '\n';
        ++lines_;
    }

    bool is_guarded(std::string_view value) const {
        return style_.guarded && needs_guard(value);
    }

    bool could_pass_for_header() const {
        if (style_.header || lines_ >= sample_records) {
            return false;
        }
        std::vector<std::string> fields;
        for (const std::optional<std::string_view>& value : values_) {
            const std::string_view text = value.value_or("");
            fields.emplace_back(is_guarded(text) ? "'" : "").append(text);
        }
        return resembles_header(fields, index_.columns());
    }

    output& file_;
    delimited_style style_;
    column_index index_;
    std::vector<std::optional<std::string_view>> values_;
    std::uint64_t lines_ = 0;
};

/// The header must name columns that only the last row may show, so rows wait in a scratch file.
class spooling_writer final : public row_writer {
public:
    spooling_writer(output& file, delimited_style style)
        : file_(file), style_(style), spool_(file.make_scratch()),
          found_({{.role = column_role::key}}) {}

    std::size_t write(const row_view& row) override {
        std::size_t cells = 0;
        for (const cell& each : row.cells) {
            if (!found_.find(each)) {
                found_.add({std::string(each.family), std::string(each.qualifier)});
            }
            ++cells;
        }
        if (found_.columns().size() > max_found_columns) {
            throw error(error_code::too_large,
                        fmt::format("the rows have more than {}; export them as JSON Lines, or "
                                    "choose some with --columns",
                                    counted(max_found_columns - 1, "column")));
        }
        page_.add(row);
        if (page_.bytes().size() >= output::buffer_size) {
            spool_.write(std::exchange(page_, {}).bytes());
        }
        return cells;
    }

    void finish() override {
        spool_.write(page_.bytes());
        std::vector<column> columns = found_.columns();
        std::sort(columns.begin() + 1, columns.end());
        delimited_writer writer(file_, style_, std::move(columns));
        spool_.replay([&](std::string page) {
            for (const row_view& row : row_list::checked(std::move(page))) {
                writer.write(row);
            }
        });
    }

private:
    output& file_;
    delimited_style style_;
    scratch_file spool_;
    column_index found_;
    row_list page_;
};

class json_writer final : public row_writer {
public:
    json_writer(output& file, std::vector<column> columns)
        : file_(file), writes_all_(columns.empty()), index_(std::move(columns)) {}

    std::size_t write(const row_view& row) override {
        std::string& line = file_.buffer();
        const std::size_t start = line.size();
        ((line += "{\"") += key_name) += "\":";
        append_json_value(line, row.key);
        std::size_t cells = 0;
        for (const cell& each : row.cells) {
            if (writes_all_ || index_.find(each)) {
                line += label(cells++, each);
                append_json_value(line, each.value);
            }
        }
        line += "}\n";
        line.resize(cells > 0 ? line.size() : start);
        return cells;
    }

    void finish() override {}

private:
    /// As `,"f:a":`. The row before most likely had the same column in the same place.
    const std::string& label(std::size_t place, const cell& labelled) {
        labels_.resize(std::max(labels_.size(), place + 1));
        auto& [named, text] = labels_[place];
        if (named.qualifier != labelled.qualifier || named.family != labelled.family) {
            named = {std::string(labelled.family), std::string(labelled.qualifier)};
            text = ",";
            append_json_value(text, name_of(named));
            text += ':';
        }
        return text;
    }

    output& file_;
    bool writes_all_;
    column_index index_;
    std::vector<std::pair<column, std::string>> labels_;
};

} // namespace

std::unique_ptr<row_writer> make_row_writer(output& file, const transfer_options& options,
                                            std::vector<column> columns) {
    const file_format format = stated_format(options).value_or(file_format::csv);
    if (format == file_format::json_lines) {
        refuse_for_json(!options.separator.empty(), "--separator");
        refuse_for_json(options.header == true, "--header");
        return std::make_unique<json_writer>(file, std::move(columns));
    }
    const delimited_style style{
        .separator = stated_separator(options).value_or(format == file_format::tsv ? '\t' : ','),
        .header = options.header.value_or(columns.empty()),
        .guarded = !options.raw};
    if (columns.empty()) {
        return std::make_unique<spooling_writer>(file, style);
    }
    return std::make_unique<delimited_writer>(file, style, std::move(columns));
}

} // namespace troupe::transfer
