#include "cli/copy/crew.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <future>

#include <fmt/core.h>
#include <unistd.h>

#include "cli/transfer/terminal.hpp"

namespace troupe::copy {
namespace {

/// Where progress goes to a log.
constexpr unsigned seconds_between_lines = 30;

} // namespace

void crew::run(std::string_view activity, const std::vector<job>& jobs, const task& each_second) {
    rows_ = 0;
    std::atomic<std::size_t> begun = 0;
    std::atomic<std::size_t> finished = 0;
    std::exception_ptr failure;
    const auto guarded = [&](const task& work) {
        try {
            work();
        } catch (const std::exception&) {
            if (!stopping_.exchange(true)) {
                failure = std::current_exception();
            }
        }
    };
    const auto work = [&](std::unique_ptr<client_pair>& own) {
        for (std::size_t next = begun++; next < jobs.size(); next = begun++) {
            count(0);
            if (!own) {
                own = std::make_unique<client_pair>(from_, to_);
            }
            jobs[next](*own);
            ++finished;
        }
    };
    std::vector<std::future<void>> workers(std::min(clients_.size(), jobs.size()));
    for (std::size_t index = 0; index < workers.size(); ++index) {
        workers[index] =
            std::async(std::launch::async, [&, index] { guarded([&] { work(clients_[index]); }); });
    }

    transfer::progress meter;
    unsigned seconds = 0;
    for (const std::future<void>& worker : workers) {
        while (worker.wait_for(std::chrono::seconds(1)) == std::future_status::timeout) {
            guarded(each_second);
            meter.show(rows_, static_cast<double>(finished) / static_cast<double>(jobs.size()));
            if (++seconds % seconds_between_lines == 0 && isatty(STDERR_FILENO) == 0) {
                fmt::print(stderr, "{}: {}, {} of {}\n", activity, transfer::counted(rows_, "row"),
                           finished.load(), transfer::counted(jobs.size(), "range"));
            }
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

void crew::count(std::uint64_t rows) {
    rows_ += rows;
    transfer::check_interruption();
    if (stopping_) {
        throw error(error_code::unavailable, "another part has failed");
    }
}

} // namespace troupe::copy
