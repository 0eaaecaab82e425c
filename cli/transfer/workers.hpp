// Numbered jobs shared out among threads, while the caller's thread shows how far they are.
#pragma once

#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <stop_token>

namespace troupe::transfer {

struct workers {
    std::size_t threads = 1; ///< At most.
    /// Once it is requested no job begins. The first failure requests it.
    std::stop_source stop;
    std::chrono::milliseconds between_looks{};

    /// Calls `job` with each number below `count`, and with the number of the thread that runs it.
    /// Calls `look` on this thread meanwhile. When all have ended, returns the failure of either
    /// that stopped them, or null.
    [[nodiscard]] std::exception_ptr
    run(std::size_t count, const std::function<void(std::size_t number, std::size_t thread)>& job,
        const std::function<void()>& look);
};

} // namespace troupe::transfer
