// The first records of a CSV or TSV file, and the dialect that they suggest.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/transfer/command.hpp"
#include "cli/transfer/delimited.hpp"
#include "cli/transfer/input.hpp"

namespace troupe::transfer {

inline constexpr std::size_t sample_records = 100;

enum class quoting : std::uint8_t { bare, needed, needless };

struct sampled_record {
    std::vector<std::string> fields; ///< None if the line is malformed.
    std::vector<quoting> quotes;     ///< Of each field.
    std::uint64_t line = 0;
    std::uint64_t next_line = 0;
    std::size_t end = 0;       ///< Where it ends in the input's text.
    bool stray_quotes = false; ///< A field that is not quoted has a quote.
    std::size_t spaced = 0;    ///< Bare fields that follow a separator and a space.
    std::size_t unspaced = 0;

    /// Without the empty fields at its end.
    std::size_t width() const;
};

/// Blank lines are left out.
struct sample {
    dialect syntax;
    std::vector<sampled_record> records;
};

/// Consumes only a `sep=` line. `width` is how many fields a line should have, if that is known.
sample take_sample(input& file, const import_options& options, std::optional<std::size_t> width);

} // namespace troupe::transfer
