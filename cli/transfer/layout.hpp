// Works out, from the start of a CSV or TSV file, how it is laid out.
#pragma once

#include <string>
#include <vector>

#include "cli/transfer/columns.hpp"
#include "cli/transfer/command.hpp"
#include "cli/transfer/delimited.hpp"
#include "cli/transfer/input.hpp"

namespace troupe::transfer {

struct layout {
    dialect syntax;
    std::vector<column> columns;    ///< None if the file has no line.
    bool guarded = false;           ///< It may be an export, with apostrophes before formulas.
    std::vector<std::string> notes; ///< What was assumed, for the user to read.
};

/// Consumes what lies above the data. Throws `error` where the file could be read in two ways.
layout read_layout(input& file, const import_options& options);

/// Whether an import with these columns might not take a line of these fields for data. An export
/// quotes the key of such a row, which settles it.
bool resembles_header(const std::vector<std::string>& fields, const std::vector<column>& columns);

} // namespace troupe::transfer
