// Gathers lines into whole Ruby statements.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "cli/shell/interpreter.hpp"
#include "cli/shell/line_source.hpp"

namespace troupe::shell {

struct statement {
    std::string source;
    std::size_t line = 0; ///< Where it starts.
};

class statement_reader {
public:
    statement_reader(line_source& lines, interpreter& ruby) : lines_(lines), ruby_(ruby) {}

    /// Nothing at the end of input. Ctrl-C discards what was typed and starts again.
    std::optional<statement> read();

private:
    std::optional<statement> gather();

    line_source& lines_;
    interpreter& ruby_;
};

} // namespace troupe::shell
