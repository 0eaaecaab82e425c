// The client's two uses of time: giving up on a request, and pausing before it is sent again.
#pragma once

#include <chrono>
#include <list>

#include "actors/runtime/event_loop.hpp"

namespace troupe::engine {

using clock = std::chrono::steady_clock;

/// Every request has the same timeout, so they fall due in order and one timer serves them all.
class deadline_list {
    struct deadline {
        clock::time_point due;
        task expire;
    };

public:
    using handle = std::list<deadline>::iterator;

    deadline_list(event_loop& loop, std::chrono::milliseconds timeout)
        : loop_(loop), timeout_(timeout) {}

    /// The handle is valid until it is cancelled or `expire` runs.
    handle start(task expire);

    void cancel(handle started) {
        deadlines_.erase(started);
    }

private:
    void arm();
    void sweep();

    event_loop& loop_;
    std::chrono::milliseconds timeout_;
    std::list<deadline> deadlines_;
    bool armed_ = false;
};

class backoff {
public:
    explicit backoff(event_loop& loop) : loop_(loop) {}

    /// Hardly waits after a first failure, and then twice as long each time, up to a bound.
    void pause(unsigned earlier_failures, task resume);

    /// Ends every pause now. None may begin afterwards.
    void cut_short();

private:
    event_loop& loop_;
    std::list<task> pauses_;
};

} // namespace troupe::engine
