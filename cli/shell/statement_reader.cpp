#include "cli/shell/statement_reader.hpp"

#include <fmt/core.h>

namespace troupe::shell {

namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Asking Ruby parses the statement from its start. So that a long one takes linear time, past
/// this many lines Ruby is asked only after a line that looks like the last.
constexpr std::size_t long_statement_lines = 100;

bool plainly_continues(std::string_view line, std::size_t lines_gathered) {
    const bool may_end_in_comment = line.find('#') != std::string_view::npos;
    if (!may_end_in_comment && (line.ends_with('\\') || line.ends_with(','))) {
        return line.ends_with('\\') || lines_gathered > long_statement_lines;
    }
    return lines_gathered > long_statement_lines &&
           (line.empty() || line.starts_with(' ') || line.starts_with('\t'));
}

} // namespace

std::optional<statement> statement_reader::read() {
    while (true) {
        try {
            return gather();
        } catch (const interrupted&) {
            continue;
        }
    }
}

std::optional<statement> statement_reader::gather() {
    statement gathered{.line = lines_.lines_read() + 1};
    for (std::size_t count = 1;; ++count) {
        std::optional<std::string> line = lines_.read(
            fmt::format("troupe:{:03}{} ", lines_.lines_read() + 1, count == 1 ? '>' : '*'));
        if (!line) {
            return count == 1 ? std::nullopt : std::optional(std::move(gathered));
        }
        if (lines_.lines_read() == 1 && line->starts_with(byte_order_mark)) {
            line->erase(0, byte_order_mark.size());
        }
        gathered.source += *line + '\n';
        if (!plainly_continues(*line, count) && !ruby_.unfinished(gathered.source)) {
            return gathered;
        }
    }
}

} // namespace troupe::shell
