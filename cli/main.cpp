// The `troupe` command: reads the arguments and runs a subcommand.
#include <iostream>

#include <CLI/CLI.hpp>

#include "cli/command_line/subcommands.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/version.hpp"

namespace troupe {

namespace {

int run(int count, char** arguments) {
    CLI::App app("Troupe: a wide-column data grid that replaces Apache HBase", "troupe");
    app.set_version_flag("--version", "troupe " + std::string(version));
    app.require_subcommand(0, 1);
    app.failure_message([](const CLI::App* root, const CLI::Error& fault) {
        const std::vector<std::string> unknown = root->remaining();
        if (root->get_subcommands().empty() && !unknown.empty() && !unknown[0].starts_with('-')) {
            return "troupe: there is no command " + quote(unknown[0]) + "; --help lists them\n";
        }
        return "troupe: " + std::string(fault.what()) + "; see --help\n";
    });
    command_line::action chosen = [&app] {
        std::cerr << app.help();
        return 1;
    };
    command_line::add_cluster_commands(app, chosen);
    command_line::add_table_commands(app, chosen);
    try {
        app.parse(count, arguments);
    } catch (const CLI::ParseError& fault) {
        return app.exit(fault) == 0 ? 0 : 1;
    }
    return chosen();
}

} // namespace

} // namespace troupe

int main(int count, char** arguments) {
    try {
        return troupe::run(count, arguments);
    } catch (const std::exception& failure) {
        std::cerr << "troupe: " << failure.what() << '\n';
        return 1;
    }
}
