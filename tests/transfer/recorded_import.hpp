// Reads text as `troupe import` would, and keeps what was found.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/transfer/row_reader.hpp"

namespace troupe::transfer {

using table_cells =
    std::map<std::string, std::map<std::pair<std::string, std::string>, std::string>>;

class recorded_import final : public row_sink {
public:
    explicit recorded_import(std::string text, const import_options& options = {},
                             std::size_t window = 1 << 16) {
        input file(file_ptr(fmemopen(text.data(), text.size(), "r")), "the file", options.encoding,
                   window);
        read_rows(file, options, *this);
    }

    /// As from a topic.
    recorded_import(const import_options& options, const std::vector<std::string>& records) {
        const auto reader = make_record_reader(options, *this);
        for (const std::string& record : records) {
            reader->take(record);
        }
    }

    void admit(column& named) override {
        named.family = named.family.empty() ? "f" : named.family;
    }

    void row(line_span /*lines*/, std::string_view key, cell_span cells) override {
        for (const cell& each : cells) {
            rows[std::string(key)][{std::string(each.family), std::string(each.qualifier)}] =
                each.value;
        }
    }

    void bad_line(line_span lines, std::string_view /*reason*/) override {
        bad_lines += (bad_lines.empty() ? "" : " ") + std::to_string(lines.first);
    }

    void note(std::string_view text) override {
        notes += text;
    }

    /// As `key{f:a=1 f:b=2}`.
    std::string text() const {
        std::string all;
        for (const auto& [key, cells] : rows) {
            all += key + '{';
            for (const auto& [name, value] : cells) {
                all += name.first + ':' + name.second + '=' + value + ' ';
            }
            all.back() = '}';
        }
        return all;
    }

    table_cells rows;
    std::string bad_lines;
    std::string notes;
};

} // namespace troupe::transfer
