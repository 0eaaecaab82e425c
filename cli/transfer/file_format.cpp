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
    if (given.size() > 1 || given.find_first_of("\"'\r\n:\\") == 0 ||
        absl::ascii_isalnum(given[0])) {
        throw error(error_code::invalid_argument,
                    fmt::format("--separator is {}; give one character such as ; or |, or `tab`",
                                quote(given)));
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
