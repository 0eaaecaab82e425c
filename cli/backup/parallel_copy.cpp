#include "cli/backup/parallel_copy.hpp"

#include <algorithm>
#include <exception>
#include <thread>

#include "cli/transfer/terminal.hpp"
#include "cli/transfer/workers.hpp"

namespace troupe::backup {

namespace {

constexpr std::chrono::milliseconds between_looks{50};
constexpr double megabyte = 1e6;

} // namespace

void parallel_copy::run(std::size_t count, const std::function<void(std::size_t)>& job) {
    transfer::progress shown("megabyte");
    const auto look = [&] {
        const auto moved = static_cast<double>(std::min(admitted_.load(), total_));
        shown.show(static_cast<std::uint64_t>(moved / megabyte),
                   moved / std::max(1.0, static_cast<double>(total_)));
        transfer::check_interruption();
    };
    const std::exception_ptr failure = transfer::workers{jobs_, stop_, between_looks}.run(
        count, [&](std::size_t number, std::size_t /*thread*/) { job(number); }, look);
    transfer::check_interruption();
    if (failure) {
        std::rethrow_exception(failure);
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
