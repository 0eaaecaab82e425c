// A region's actor. Each call to its port is a message.
#pragma once

#include <memory>

#include "actors/region/environment.hpp"
#include "actors/region/region_port.hpp"

namespace troupe {

class region_store;
class runtime;

/// The node's side of a region's effects, for the regions of one loop. Called on that loop.
class region_outlet {
public:
    virtual ~region_outlet() = default;

    virtual event_loop& loop() = 0;

    /// Entries go to the log in parcels. Returns the number of this one's, which is not zero.
    virtual std::uint64_t append_to_log(const log_entry& entry) = 0;

    /// Runs on the loop once the parcel last appended to is durable.
    virtual void when_logged(task work) = 0;

    /// Somebody now waits for no more than the entries so far.
    virtual void request_is_appended() = 0;

    /// `reply` runs on the loop.
    virtual void run(work_kind kind, task work, callback<done> reply) = 0;

    virtual void send(node_id to, peer::region_message message) = 0;
    virtual void report(region_id region, copy_report state) = 0;
    virtual void memstores_are_large() = 0;
    virtual void stored_size_changed() = 0;
    virtual void halt(const error& cause) = 0;
};

/// The actor ends when the result is destroyed, or with the runtime.
std::shared_ptr<region_port> spawn_region(runtime& actors, region_outlet& outlet,
                                          std::shared_ptr<region_store> store);

} // namespace troupe
