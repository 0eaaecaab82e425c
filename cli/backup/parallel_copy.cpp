#include "cli/backup/parallel_copy.hpp"

#include <algorithm>
#include <exception>
#include <future>
#include <thread>
#include <vector>

#include "cli/transfer/terminal.hpp"

namespace troupe::backup {

namespace {

constexpr std::chrono::milliseconds between_looks{50};
constexpr double megabyte = 1e6;

} // namespace

void parallel_copy::run(std::size_t count, const std::function<void(std::size_t)>& job) {
    std::atomic<std::size_t> next = 0;
    std::exception_ptr first_failure;
    const auto work = [&] {
        try {
            for (std::size_t number = next++; number < count && !stop_.stop_requested();
                 number = next++) {
                job(number);
            }
        } catch (...) {
            if (stop_.request_stop()) {
                first_failure = std::current_exception();
            }
        }
    };
    std::vector<std::future<void>> workers(std::min<std::size_t>(jobs_, count));
    std::ranges::generate(workers, [&] { return std::async(std::launch::async, work); });

    transfer::progress shown("megabyte");
    for (const std::future<void>& worker : workers) {
        while (worker.wait_for(between_looks) != std::future_status::ready) {
            const auto moved = static_cast<double>(std::min(admitted_.load(), total_));
            shown.show(static_cast<std::uint64_t>(moved / megabyte),
                       moved / std::max(1.0, static_cast<double>(total_)));
            if (transfer::was_interrupted()) {
                stop_.request_stop();
            }
        }
    }
    transfer::check_interruption();
    if (first_failure) {
        std::rethrow_exception(first_failure);
    }
}

std::size_t parallel_copy::largest_step() const {
    constexpr double without_limit = 8 << 20;
    return static_cast<std::size_t>(
        max_rate_ > 0 ? std::min(without_limit, 5 * max_rate_ * megabyte / jobs_) : without_limit);
}

void parallel_copy::admit(std::uint64_t bytes) {
    const auto admitted = static_cast<double>(admitted_ += bytes);
    const std::chrono::duration<double> due(max_rate_ > 0 ? admitted / megabyte / max_rate_ : 0);
    while (!stop_.stop_requested() && clock::now() - started_ < due) {
        std::this_thread::sleep_for(between_looks);
    }
    if (stop_.stop_requested()) {
        throw error(error_code::io_failed, "the copy was stopped");
    }
}

} // namespace troupe::backup
