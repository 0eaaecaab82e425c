#include "cli/transfer/columns.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "cli/transfer/json_lines.hpp"
#include "protocol/model/error.hpp"
#include "protocol/model/unescape.hpp"

namespace troupe::transfer {
namespace {

std::string lower_case(std::string_view name) {
    return absl::AsciiStrToLower(std::string(name));
}

bool is_plain_key_name(std::string_view name) {
    const std::string lower = lower_case(name);
    return lower == "id" || lower == "_id" || lower == "key" || lower == "rowkey" ||
           lower == "row_key";
}

void append_escaped(std::string& to, std::string_view bytes, std::string_view also_escaped) {
    const bool is_text = is_utf8(bytes);
    for (const char& byte : bytes) {
        const auto code = static_cast<unsigned char>(byte);
        const bool at_edge = &byte == &bytes.front() || &byte == &bytes.back();
        if (code < ' ' || code == 0x7f || (code > 0x7f && !is_text) || (byte == ' ' && at_edge) ||
            std::string_view("\\\",;|").find(byte) != std::string_view::npos ||
            also_escaped.find(byte) != std::string_view::npos) {
            to += fmt::format("\\x{:02X}", code);
        } else {
            to += byte;
        }
    }
}

std::string family_list(const table_schema& table) {
    std::string list;
    for (const family_schema& family : table.families) {
        list += (list.empty() ? "" : ", ") + quote(family.name);
    }
    return list;
}

} // namespace

bool is_qualified(std::string_view name) {
    const std::size_t colon = name.find(':');
    return colon != 0 && colon != std::string_view::npos && name.find_first_of(" /") > colon &&
           name.substr(colon + 1, 1) != " " && name.substr(colon + 1, 2) != "//";
}

column column_named(std::string_view name) {
    if (!is_qualified(name)) {
        return {.qualifier = std::string(name)};
    }
    const std::size_t colon = name.find(':');
    return {unescape(name.substr(0, colon)), unescape(name.substr(colon + 1))};
}

std::string name_of(const column& named) {
    if (named.role != column_role::cell) {
        return std::string(named.role == column_role::key ? key_name : "-");
    }
    std::string name;
    append_escaped(name, named.family, named.family.find_first_of("=+-@'") == 0 ? " =+-@'" : " ");
    name += ':';
    append_escaped(name, named.qualifier, named.qualifier.starts_with("//") ? "/" : "");
    return name;
}

bool is_key_marker(std::string_view name) {
    return name == key_name || name == "HBASE_ROW_KEY";
}

bool is_key_like(std::string_view name) {
    const std::string lower = lower_case(name);
    return is_plain_key_name(name) || lower.ends_with("_id") || lower.ends_with(" id") ||
           lower.ends_with("_key") || name.ends_with("Id");
}

std::size_t key_position(const std::vector<std::string>& names, std::string_view wanted) {
    auto found = names.end();
    if (!wanted.empty()) {
        found = std::ranges::find(names, lower_case(wanted), lower_case);
        if (found == names.end()) {
            throw error(
                error_code::invalid_argument,
                fmt::format("--key is {}, but the file has no column of that name", quote(wanted)));
        }
    }
    if (found == names.end()) {
        found = std::ranges::find_if(names, is_key_marker);
    }
    if (found == names.end() && !is_key_like(names.front())) {
        found = std::ranges::find_if(names, is_plain_key_name);
    }
    return found == names.end() ? 0 : found - names.begin();
}

std::vector<column> parse_columns(std::string_view list) {
    std::vector<column> columns;
    for (const auto part : absl::StrSplit(std::string(list), ',')) {
        const std::string name(absl::StripAsciiWhitespace(part));
        if (is_key_marker(name) || lower_case(name) == "key") {
            columns.push_back({.role = column_role::key});
        } else if (name.empty() || name == "-") {
            columns.push_back({.role = column_role::skipped});
        } else {
            columns.push_back(column_named(name));
        }
    }
    if (std::ranges::count(columns, column_role::key, &column::role) != 1 ||
        std::ranges::count(columns, column_role::cell, &column::role) == 0) {
        throw error(error_code::invalid_argument,
                    fmt::format("--columns is {}; name KEY once and at least one column, as in "
                                "KEY,f:a,f:b",
                                quote(list)));
    }
    return columns;
}

void check_distinct(std::vector<column> columns, std::string_view source) {
    std::erase_if(columns, [](const column& each) { return each.role != column_role::cell; });
    std::ranges::sort(columns);
    if (const auto twice = std::ranges::adjacent_find(columns); twice != columns.end()) {
        throw error(error_code::invalid_argument,
                    fmt::format("{} names the column {} twice; give each its own name in --columns",
                                source, name_of(*twice)));
    }
}

std::string choose_family(const table_schema* table, const std::string& wanted) {
    if (!wanted.empty() || table == nullptr) {
        return wanted.empty() ? "f" : wanted;
    }
    if (table->families.size() > 1) {
        throw error(error_code::invalid_argument,
                    fmt::format("table {} has the families {}; choose one for plain column names "
                                "with --family, or write family:qualifier",
                                quote(table->name.text()), family_list(*table)));
    }
    return table->families.front().name;
}

void check_has_family(const table_schema& table, std::string_view family) {
    if (table.find_family(family) == nullptr) {
        throw error(error_code::family_not_found,
                    fmt::format("table {} has no family {}; it has {}", quote(table.name.text()),
                                quote(family), family_list(table)));
    }
}

} // namespace troupe::transfer
