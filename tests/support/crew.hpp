// Threads that each repeat a step, in the background of a test.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace troupe {

class crew {
public:
    /// Whatever a step throws is recorded as a failure, and the thread goes on.
    void add(std::string name, std::chrono::milliseconds pause, std::function<void()> step);

    /// Waits until each thread has ended that many more steps. Returns the names of those that
    /// have not in time.
    std::string await_steps(std::uint64_t steps) const;

    /// Lets the steps under way end.
    void stop();

    /// Those since the last call, a line each, up to a limit.
    std::vector<std::string> take_failures();

private:
    struct member {
        std::string name;
        std::atomic<std::uint64_t> steps = 0;
        std::jthread thread;
    };

    std::mutex mutex_;
    std::vector<std::string> failures_;
    std::deque<member> members_;
};

} // namespace troupe
