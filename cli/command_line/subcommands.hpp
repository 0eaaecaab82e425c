// The subcommands of `troupe` and their arguments, as CLI11 reads them. It is slow to compile, so
// it stays out of the folders that do the work, and these declare them in two sources only.
#pragma once

#include <functional>
#include <memory>

#include <CLI/CLI.hpp>

#include "actors/client/client.hpp"

namespace troupe::command_line {

/// Returns the exit status.
using action = std::function<int()>;

/// Choosing the subcommand sets `chosen` to run it with the options returned.
template <class Options>
Options& runs(CLI::App& command, int (*run)(const Options&), action& chosen) {
    const auto options = std::make_shared<Options>();
    command.callback(
        [&chosen, options, run] { chosen = [options, run] { return run(*options); }; });
    return *options;
}

/// The options of every subcommand that is a client.
void add_connect(CLI::App& command, client_options& connection);

/// For running a cluster: its nodes, certificates and users.
void add_cluster_commands(CLI::App& app, action& chosen);

/// For working on its tables.
void add_table_commands(CLI::App& app, action& chosen);

} // namespace troupe::command_line
