// The event loops of a process, and the CAF actor system whose actors they run.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "actors/runtime/event_loop.hpp"

namespace caf {
class actor_system;
}

namespace troupe {

class actor_home;
struct loop_meter;

class runtime {
public:
    /// The loops run from now on, on threads named `name-0`, `name-1` and so on.
    explicit runtime(std::size_t loops, std::string_view name = "loop");
    ~runtime();

    runtime(const runtime&) = delete;
    runtime& operator=(const runtime&) = delete;

    std::size_t size() const;
    event_loop& loop(std::size_t index);

    /// Valid until `stop`.
    caf::actor_system& system();

    /// For `spawn_on`.
    actor_home& home(const event_loop& loop);

    /// To be used on that loop.
    loop_meter& meter(const event_loop& loop);

    /// Runs what is queued, closes the connections, then ends the actors, the system and the
    /// loops. Not to be called on a loop. What is posted or sent afterwards is dropped.
    void stop();

private:
    struct state;
    std::unique_ptr<state> state_;
};

/// Runs `work` on a running loop and returns when that turn's tasks are done. Not to be called on
/// a loop.
void run_and_wait(event_loop& loop, task work);

} // namespace troupe
