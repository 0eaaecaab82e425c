// `troupe shell`: HBase's shell commands, from a terminal, a pipe or a file.
#pragma once

#include <string>

#include "actors/client/client.hpp"

namespace troupe {

struct shell_options {
    client_options connection;
    std::string file; ///< Empty for standard input.
    bool stop_at_error = false;
};

/// Returns the exit status. Throws `error` if the file or the server is out of reach.
int run_shell(const shell_options& options);

} // namespace troupe
