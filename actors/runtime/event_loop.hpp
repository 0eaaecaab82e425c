// A thread that owns sockets and timers and runs the actors whose home it is. It never blocks.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>

namespace troupe {

using task = std::function<void()>;

class event_loop {
public:
    virtual ~event_loop() = default;

    /// From any thread. Tasks and actor messages from one thread arrive in the order sent. A task
    /// posted by the loop itself runs in this turn.
    virtual void post(task work) = 0;

    /// On the loop only: runs once this turn's actors and tasks have, before the loop sleeps.
    virtual void at_end_of_turn(task work) = 0;

    /// On the loop only: runs in a later turn, after waiting sockets have been served.
    virtual void after_io(task work) = 0;

    /// On the loop only. A timer that is pending when the loop stops is dropped.
    virtual void after(std::chrono::steady_clock::duration delay, task work) = 0;

    /// On the loop only: unless work is left over from this turn, starts the next no earlier, so
    /// that more input gathers. For fractions of a millisecond.
    virtual void rest_until(std::chrono::steady_clock::time_point next_turn) = 0;

    /// Whether the calling thread is this loop's.
    virtual bool is_current() const = 0;

    /// Its place among the runtime's loops, from zero.
    virtual std::size_t index() const = 0;
};

} // namespace troupe
