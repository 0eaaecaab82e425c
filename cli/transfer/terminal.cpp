#include "cli/transfer/terminal.hpp"

#include <atomic>
#include <system_error>

#include <fmt/core.h>
#include <unistd.h>

#include "protocol/model/error.hpp"

namespace troupe::transfer {
namespace {

constexpr std::chrono::milliseconds redraw_period{200};

std::atomic<bool> interrupted = false;

} // namespace

std::string counted(std::uint64_t count, std::string_view noun) {
    std::string digits = std::to_string(count);
    for (std::size_t end = digits.size(); end > 3; end -= 3) {
        digits.insert(end - 3, 1, ',');
    }
    return fmt::format("{} {}{}", digits, noun, count == 1 ? "" : "s");
}

progress::progress(std::string_view unit) : unit_(unit), at_terminal_(isatty(STDERR_FILENO) != 0) {}

progress::~progress() {
    clear();
}

void progress::show(std::uint64_t count, std::optional<double> fraction) {
    const clock::time_point now = clock::now();
    if (!at_terminal_ || now - last_drawn_ < redraw_period) {
        return;
    }
    const double seconds = std::chrono::duration<double>(now - started_).count();
    const auto rate = static_cast<std::uint64_t>(static_cast<double>(count) / seconds);
    fmt::print(stderr, "\r\033[K{}{}, {}/s",
               fraction ? fmt::format("{:3.0f}%  ", 100 * *fraction) : "", counted(count, unit_),
               counted(rate, unit_));
    last_drawn_ = now;
    drawn_ = true;
}

void progress::clear() {
    if (std::exchange(drawn_, false)) {
        fmt::print(stderr, "\r\033[K");
    }
}

interruption_scope::interruption_scope() {
    interrupted = false;
    struct sigaction action = {};
    action.sa_handler = [](int) { interrupted = true; };
    action.sa_flags = SA_RESETHAND;
    sigaction(SIGINT, &action, &interrupt_);
    sigaction(SIGTERM, &action, &terminate_);
}

interruption_scope::~interruption_scope() {
    sigaction(SIGINT, &interrupt_, nullptr);
    sigaction(SIGTERM, &terminate_, nullptr);
}

bool was_interrupted() {
    return interrupted;
}

void check_interruption() {
    if (interrupted) {
        throw error(error_code::unavailable, "interrupted");
    }
}

void throw_file_error(std::string_view action, std::string_view name) {
    const std::string cause = std::generic_category().message(errno);
    check_interruption();
    throw error(error_code::io_failed, fmt::format("cannot {} {}: {}", action, name, cause));
}

} // namespace troupe::transfer
