// Input at a terminal: editing, history and completion, by libedit.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/shell/console.hpp"
#include "cli/shell/line_source.hpp"

namespace troupe::shell {

/// Given the line up to the cursor, returns the word that is being typed and then, in order, the
/// words that start with it.
using completer = std::function<std::vector<std::string>(const std::string& typed)>;

/// The history is kept in `~/.troupe_history`.
std::unique_ptr<line_source> open_line_editor(console& screen, completer complete);

} // namespace troupe::shell
