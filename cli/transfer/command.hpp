// `troupe import` and `troupe export`: a table from and to CSV, TSV and JSON Lines.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "actors/client/client.hpp"

namespace troupe {

/// What is empty or unset is worked out from the file.
struct transfer_options {
    std::string table;
    std::string file; ///< `-` for standard input or output.
    client_options connection;
    std::string format;  ///< `csv`, `tsv` or `jsonl`.
    std::string columns; ///< As `KEY,f:a,f:b`.
    std::string family;  ///< For names that have none.
    std::string separator;
    std::optional<bool> header;
    bool raw = false; ///< No apostrophes guard against spreadsheet formulas.
};

struct import_options : transfer_options {
    std::string key; ///< The name of the column that holds the row key.
    std::string encoding;
    std::uint64_t skip_lines = 0;
    bool no_quotes = false;
};

/// Keys are written as the shell prints them, with `\xNN` for any byte.
struct export_options : transfer_options {
    std::string start;
    std::string stop;
    std::string prefix;
    std::string filter;
    std::optional<std::uint64_t> limit;
};

/// 0 if every line was loaded, 2 if all but the lines reported were, 1 if it stopped early.
int run_import(const import_options& options);

int run_export(const export_options& options);

} // namespace troupe
