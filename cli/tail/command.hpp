// `troupe tail`: prints a table's changes as they commit, a JSON object a line.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "actors/client/client.hpp"

namespace troupe {

struct tail_options {
    client_options connection;
    std::string table;
    bool from_start = false;
    std::optional<std::string> position_file;
    std::optional<double> idle_seconds;
};

/// Returns 2 if changes were missed. Throws `error` if it cannot go on.
int run_tail(const tail_options& options);

} // namespace troupe
