#include "cli/shell/command.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <system_error>

#include <fmt/core.h>
#include <unistd.h>

#include "cli/shell/console.hpp"
#include "cli/shell/interpreter.hpp"
#include "cli/shell/line_editor.hpp"
#include "cli/shell/natives/natives.hpp"
#include "cli/shell/statement_reader.hpp"
#include "protocol/model/version.hpp"

namespace troupe {

namespace {

using namespace shell;

std::ifstream open_script(const std::string& path) {
    std::ifstream script(path);
    const int cause = script ? EISDIR : errno;
    if (!script || std::filesystem::is_directory(path)) {
        throw error(error_code::invalid_argument,
                    fmt::format("cannot read the script {}: {}", quote(path),
                                std::generic_category().message(cause)));
    }
    return script;
}

std::vector<std::string> completions(interpreter& ruby, const std::string& typed) {
    return ruby.call("completions", {typed}).texts();
}

int run_statements(interpreter& ruby, line_source& lines, console& screen) {
    statement_reader statements(lines, ruby);
    while (const std::optional<statement> next = statements.read()) {
        screen.forget_interrupt();
        if (!ruby.run(next->source, next->line)) {
            break;
        }
        if (console::output_failed()) {
            return 1;
        }
    }
    return static_cast<int>(ruby.call("exit_status", {}).integer());
}

} // namespace

int run_shell(const shell_options& options) {
    const bool from_file = !options.file.empty();
    std::ifstream script = from_file ? open_script(options.file) : std::ifstream();
    client server(options.connection);

    const bool at_terminal = !from_file && isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0;
    console screen(at_terminal);
    interpreter ruby;
    std::unique_ptr<line_source> input;
    if (at_terminal) {
        input = open_line_editor(
            screen, [&ruby](const std::string& typed) { return completions(ruby, typed); });
    } else {
        input = std::make_unique<stream_lines>(std::cin);
    }

    define_catalog_natives(ruby, server);
    define_admin_natives(ruby, server);
    define_permission_natives(ruby, server);
    define_peer_natives(ruby, server);
    define_data_natives(ruby, server, screen);
    define_console_natives(ruby, screen, *input);
    define_text_natives(ruby);
    define_pattern_natives(ruby);
    ruby.load_commands();
    ruby.call("start", {record{{"address", options.connection.address},
                               {"version", version},
                               {"at_terminal", at_terminal},
                               {"stop_at_error", options.stop_at_error}}});

    stream_lines script_lines(script);
    return run_statements(ruby, from_file ? script_lines : *input, screen);
}

} // namespace troupe
