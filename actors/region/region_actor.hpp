// A region's actor, as others address it. Every method sends a message and may be called from any
// thread. Replies run on the region's loop.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "actors/region/environment.hpp"
#include "protocol/model/schema.hpp"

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

    /// `reply` runs on the loop.
    virtual void run(work_kind kind, task work, callback<done> reply) = 0;

    virtual void memstores_are_large() = 0;
    virtual void stored_size_changed(region_id region, std::uint64_t bytes) = 0;
    virtual void halt(const error& cause) = 0;
};

/// Copies address the same actor. All must be gone before the runtime stops.
class region_actor {
public:
    region_actor(runtime& actors, region_outlet& outlet, std::shared_ptr<region_store> store,
                 callback<done> started);

    event_loop& loop() const {
        return *loop_;
    }

    void execute(batch_request request, callback<batch_reply> reply) const;
    void execute(scan_request request, callback<scan_page> reply) const;
    void execute(aggregate_request request, callback<aggregate_totals> reply) const;

    void reopen(epoch next, std::shared_ptr<const table_schema> schema, callback<done> reply) const;

    /// `reply` may be empty.
    void flush(callback<done> reply) const;
    void compact(bool major, std::optional<family_id> family, callback<done> reply) const;
    void middle_key(callback<std::optional<std::string>> reply) const;
    void seal(callback<done> reply) const;

    /// Ends the actor. Nothing may be sent afterwards.
    void close(callback<done> reply) const;

private:
    struct address;
    std::shared_ptr<const address> address_;
    event_loop* loop_;
};

} // namespace troupe
