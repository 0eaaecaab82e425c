// Which format a transfer's options name.
#pragma once

#include <cstdint>
#include <optional>

#include "cli/transfer/command.hpp"

namespace troupe::transfer {

enum class file_format : std::uint8_t { csv, tsv, json_lines };

/// By `--format`, or else by the file's extension.
std::optional<file_format> stated_format(const transfer_options& options);

std::optional<char> stated_separator(const transfer_options& options);

/// Throws `error` if it was `given`, since `option` means nothing for JSON Lines.
void refuse_for_json(bool given, std::string_view option);

} // namespace troupe::transfer
