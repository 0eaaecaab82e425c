#include "cli/transfer/file_format.hpp"

#include <filesystem>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe::transfer {
namespace {

std::optional<file_format> format_named(std::string name) {
    absl::AsciiStrToLower(&name);
    if (name == "csv") {
        return file_format::csv;
    }
    if (name == "tsv" || name == "tab") {
        return file_format::tsv;
    }
    if (name == "jsonl" || name == "ndjson" || name == "json") {
        return file_format::json_lines;
    }
    return std::nullopt;
}

std::string_view why_no_separator(const std::string& given) {
    if (given.size() > 1) {
        return "which is not one ASCII character";
    }
    switch (given[0]) {
    case '"':
        return "which encloses fields";
    case '\'':
        return "which guards formulas";
    case '\r':
    case '\n':
        return "which ends lines";
    default:
        return absl::ascii_isalnum(given[0]) ? "which is a letter or digit" : "";
    }
}

} // namespace

std::optional<file_format> stated_format(const transfer_options& options) {
    if (options.format.empty()) {
        return format_named(std::filesystem::path(options.file).extension().string().erase(0, 1));
    }
    const auto format = format_named(options.format);
    if (!format) {
        throw error(error_code::invalid_argument,
                    fmt::format("--format is {}; give csv, tsv or jsonl", quote(options.format)));
    }
    return format;
}

std::optional<char> stated_separator(const transfer_options& options) {
    const std::string& given = options.separator;
    if (given.empty()) {
        return std::nullopt;
    }
    if (given == "tab" || given == "\\t") {
        return '\t';
    }
    if (const std::string_view reason = why_no_separator(given); !reason.empty()) {
        throw error(error_code::invalid_argument,
                    fmt::format("--separator is {}, {}; give a sign such as ; or |, or `tab`",
                                quote(given), reason));
    }
    return given[0];
}

void refuse_for_json(bool given, std::string_view option) {
    if (given) {
        throw error(error_code::invalid_argument,
                    fmt::format("{} does not apply to JSON Lines; leave it out", option));
    }
}

} // namespace troupe::transfer
