#include "cli/copy/crew.hpp"

#include <chrono>
#include <exception>

#include <fmt/core.h>
#include <unistd.h>

#include "cli/transfer/terminal.hpp"
#include "cli/transfer/workers.hpp"

namespace troupe::copy {
namespace {

/// Where progress goes to a log.
constexpr unsigned seconds_between_lines = 30;

} // namespace

void crew::run(std::string_view activity, const std::vector<job>& jobs, const task& each_second) {
    rows_ = 0;
    std::atomic<std::size_t> finished = 0;
    const auto work = [&](std::size_t number, std::size_t thread) {
        transfer::check_interruption();
        std::unique_ptr<client_pair>& own = clients_[thread];
        if (!own) {
            own = std::make_unique<client_pair>(from_, to_);
        }
        jobs[number](*own);
        ++finished;
    };
    transfer::progress meter;
    unsigned seconds = 0;
    const auto look = [&] {
        each_second();
        meter.show(rows_, static_cast<double>(finished) / static_cast<double>(jobs.size()));
        if (++seconds % seconds_between_lines == 0 && isatty(STDERR_FILENO) == 0) {
            fmt::print(stderr, "{}: {}, {} of {}\n", activity, transfer::counted(rows_, "row"),
                       finished.load(), transfer::counted(jobs.size(), "range"));
        }
    };
    transfer::workers team{clients_.size(), stop_, std::chrono::seconds(1)};
    if (const std::exception_ptr failure = team.run(jobs.size(), work, look)) {
        std::rethrow_exception(failure);
    }
}

void crew::count(std::uint64_t rows) {
    rows_ += rows;
    transfer::check_interruption();
    if (stop_.stop_requested()) {
        throw error(error_code::unavailable, "another part has failed");
    }
}

} // namespace troupe::copy
