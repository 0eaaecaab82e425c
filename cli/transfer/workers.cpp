#include "cli/transfer/workers.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace troupe::transfer {

std::exception_ptr
workers::run(std::size_t count,
             const std::function<void(std::size_t number, std::size_t thread)>& job,
             const std::function<void()>& look) {
    std::atomic<std::size_t> next = 0;
    std::exception_ptr failure;
    const auto guarded = [&](const auto& work) {
        try {
            work();
        } catch (...) {
            if (stop.request_stop()) {
                failure = std::current_exception();
            }
        }
    };
    const auto take_jobs = [&](std::size_t thread) {
        for (std::size_t number = next++; number < count && !stop.stop_requested();
             number = next++) {
            guarded([&] { job(number, thread); });
        }
    };
    std::vector<std::future<void>> running(std::min(threads, count));
    for (std::size_t thread = 0; thread < running.size(); ++thread) {
        running[thread] = std::async(std::launch::async, take_jobs, thread);
    }
    for (const std::future<void>& each : running) {
        while (each.wait_for(between_looks) != std::future_status::ready) {
            guarded(look);
        }
    }
    return failure;
}

} // namespace troupe::transfer
