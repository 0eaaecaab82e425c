// The shell's standard output, and Ctrl-C.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <future>
#include <string_view>
#include <vector>

#include "cli/shell/value.hpp"

namespace troupe::shell {

/// At a terminal, Ctrl-C asks the running statement to stop, and a second one ends the process in
/// case the statement never looks. Elsewhere the signal is left alone. One at a time.
class console {
public:
    /// Throws `interrupted` once the work that was given it is no longer wanted.
    using checkpoint = std::function<void()>;

    explicit console(bool at_terminal);
    console(const console&) = delete;
    console& operator=(const console&) = delete;

    /// Waits for interrupted work to end.
    ~console();

    /// Unbuffered. Throws `error` if the output cannot be written.
    static void write(std::string_view text);
    static bool output_failed();

    /// In columns; zero if the output is not a terminal.
    static std::size_t width();

    void throw_if_interrupted() const;
    void forget_interrupt();

    /// Throws `interrupted` on Ctrl-C.
    void sleep(std::chrono::duration<double> time) const;

    /// Runs work that may block for long. On Ctrl-C throws `interrupted` at once and leaves the
    /// work to reach its next checkpoint, so it must own all that it uses but the client.
    value run_interruptibly(std::function<value(const checkpoint&)> work);

private:
    bool at_terminal_;
    std::vector<std::future<value>> abandoned_;
};

} // namespace troupe::shell
