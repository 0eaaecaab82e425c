#include "cli/shell/console.hpp"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>
#include <thread>

#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/shell/interpreter.hpp"
#include "protocol/model/error.hpp"

namespace troupe::shell {

namespace {

constexpr std::chrono::milliseconds interrupt_latency{20};

std::atomic<bool> interrupt_pending = false;

void on_interrupt(int signal) {
    if (interrupt_pending.exchange(true)) {
        _exit(128 + signal);
    }
}

/// Without SA_RESTART, so that the signal ends the line editor's read.
void handle_interrupts(void (*handler)(int)) {
    struct sigaction action{};
    action.sa_handler = handler;
    sigaction(SIGINT, &action, nullptr);
}

} // namespace

console::console(bool at_terminal) : at_terminal_(at_terminal) {
    if (at_terminal_) {
        handle_interrupts(on_interrupt);
    }
}

console::~console() {
    if (at_terminal_) {
        handle_interrupts(SIG_DFL);
    }
}

void console::write(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() &&
        std::fflush(stdout) == 0) {
        return;
    }
    const int cause = errno;
    if (cause == EINTR) {
        std::clearerr(stdout);
        return;
    }
    throw error(error_code::io_failed,
                "cannot write the output: " + std::generic_category().message(cause));
}

bool console::output_failed() {
    return std::ferror(stdout) != 0;
}

std::size_t console::width() {
    winsize size{};
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

void console::throw_if_interrupted() const {
    if (at_terminal_ && interrupt_pending.exchange(false)) {
        throw interrupted();
    }
}

void console::forget_interrupt() {
    interrupt_pending = false;
}

void console::sleep(std::chrono::duration<double> time) const {
    const auto until = std::chrono::steady_clock::now() + time;
    for (; time.count() > 0; time = until - std::chrono::steady_clock::now()) {
        throw_if_interrupted();
        std::this_thread::sleep_for(std::min<decltype(time)>(time, interrupt_latency));
    }
}

value console::run_interruptibly(std::function<value(const checkpoint&)> work) {
    if (!at_terminal_) {
        return work([] {});
    }
    const auto unwanted = std::make_shared<std::atomic<bool>>(false);
    std::future<value> result = std::async(std::launch::async, std::move(work), [unwanted] {
        if (*unwanted) {
            throw interrupted();
        }
    });
    while (result.wait_for(interrupt_latency) != std::future_status::ready) {
        if (interrupt_pending.exchange(false)) {
            *unwanted = true;
            // Work that is printing stops within a row; the prompt should come after that.
            result.wait_for(interrupt_latency);
            abandoned_.push_back(std::move(result));
            throw interrupted();
        }
    }
    return result.get();
}

} // namespace troupe::shell
