// Output, answers to questions, sleep and the process's surroundings.
#include <cstdlib>

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include "cli/shell/cell_printer.hpp"
#include "cli/shell/natives/natives.hpp"
#include "cli/shell/text.hpp"

namespace troupe::shell {

namespace {

// NOLINTBEGIN(concurrency-mt-unsafe): only the interpreter's thread asks for these.
value identity(const value& /*nothing*/) {
    const passwd* user = getpwuid(geteuid());
    const group* primary = getgrgid(getegid());
    return record{{"user", user != nullptr ? user->pw_name : std::to_string(geteuid())},
                  {"group", primary != nullptr ? primary->gr_name : std::to_string(getegid())}};
}
// NOLINTEND(concurrency-mt-unsafe)

value environment(const value& /*nothing*/) {
    list entries;
    for (char* const* entry = environ; *entry != nullptr; ++entry) {
        entries.emplace_back(*entry);
    }
    return entries;
}

} // namespace

void define_console_natives(interpreter& ruby, console& screen, line_source& answers) {
    ruby.define("print_line", [](const value& text) {
        console::write(readable(text.text()) + '\n');
        return value();
    });
    ruby.define("print_columns", [](const value& line) {
        console::write(
            two_columns(line["left"].text(), line["right"].text(), line["heading"].truthy()));
        return value();
    });
    ruby.define("read_line", [&answers](const value&) {
        const std::optional<std::string> line = answers.read("");
        return line ? value(*line) : value();
    });
    ruby.define("unread_line", [&answers](const value& line) {
        answers.unread(line.text());
        return value();
    });
    ruby.define("check_interrupt", [&screen](const value&) {
        screen.throw_if_interrupted();
        return value();
    });
    ruby.define("sleep_milliseconds", [&screen](const value& time) {
        screen.sleep(std::chrono::milliseconds(time.integer()));
        return value();
    });
    ruby.define("identity", identity);
    ruby.define("environment", environment);
}

} // namespace troupe::shell
