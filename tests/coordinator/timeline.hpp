// Simulated time: events run in the order in which they are due, when a test takes a step.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace troupe {

class timeline {
public:
    using time_point = std::chrono::steady_clock::time_point;

    time_point now() const {
        return now_;
    }

    void after(std::chrono::microseconds delay, std::function<void()> work);

    /// Runs within 2 ms, so that calls overtake each other. `work` is told whether to fail.
    void call(std::string kind, std::function<void(bool fail)> work);

    /// Runs the next call, and the timers before it. False if no call waits.
    bool step(bool fail = false);

    void pass(std::chrono::milliseconds duration);

    /// Calls of this kind, such as "compact", wait until `resume`.
    void stall(std::string kind);
    void resume();

    /// Drops every call and timer.
    void clear();

    std::vector<std::string> history; ///< The kind of each call, as it ran.
    std::mt19937 random;

private:
    struct event {
        std::string kind; ///< Empty for a timer.
        std::function<void(bool fail)> work;
    };

    /// Whether it was a call.
    bool run_next(bool fail);

    time_point now_{std::chrono::hours(1)};
    std::multimap<time_point, event> events_;
    std::size_t calls_ = 0;
    std::vector<event> stalled_;
    std::string stalled_kind_;
};

} // namespace troupe
