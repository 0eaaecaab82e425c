// An event loop as CAF sees it. Only `loop_actor` and the runtime use this.
#pragma once

#include <unordered_map>

#include <caf/actor_control_block.hpp>
#include <caf/execution_unit.hpp>
#include <caf/fwd.hpp>

#include "actors/runtime/event_loop.hpp"

namespace troupe {

class actor_home final : public caf::execution_unit {
public:
    actor_home(caf::actor_system& system, event_loop& loop);

    event_loop& loop() const {
        return loop_;
    }

    /// From any thread: starts the actor on the loop, and keeps it until it ends.
    void adopt(caf::scheduled_actor& actor);

    /// From any thread. Messages wait in the loop's queue, so they keep their order with its tasks.
    void deliver(caf::scheduled_actor& actor, caf::mailbox_element_ptr message);

    /// On the loop: lets the actor handle its mailbox, and drops the reference that came with it.
    void run(caf::resumable* actor);

    /// On the loop: ends every actor, and any that starts later.
    void end_all();

    /// CAF calls this when one of our actors wakes an actor that has no home loop.
    void exec_later(caf::resumable* stranger) override;

    /// Starting a system or an actor makes the calling thread hold the system's logger, and the
    /// system's destructor waits until no thread does.
    static void release_logger();

    static void abort_on_faults(caf::scheduled_actor& actor);

private:
    event_loop& loop_;
    bool ending_ = false;
    std::unordered_map<caf::resumable*, caf::strong_actor_ptr> actors_;
};

} // namespace troupe
