// One copy of a region as its node addresses it: the state machine itself, or its actor.
#pragma once

#include <memory>
#include <optional>

#include "protocol/model/peer.hpp"

namespace troupe {

/// What a catalog asks of a copy.
struct region_duty {
    region_descriptor descriptor;
    std::shared_ptr<const table_schema> schema;
    bool serves = true;       ///< False if its table is disabled, or it is unassigned.
    bool of_snapshot = false; ///< Then it never serves or changes.
    std::uint64_t catalog_version = 0;
    std::vector<change_id> changes; ///< A hold for any other has ended.
};

/// Events reach the copy in the order of the calls. No reply runs within the call that took it.
class region_port {
public:
    virtual ~region_port() = default;

    // From any loop. The reply runs on the region's.
    virtual void execute(batch_request request, callback<batch_reply> reply) = 0;
    virtual void execute(scan_request request, callback<scan_page> reply) = 0;
    virtual void execute(aggregate_request request, callback<aggregate_totals> reply) = 0;
    virtual void execute(task_request request, callback<task_reply> reply) = 0;

    // The rest are called, and answered, on the first loop.

    /// The first duty starts the copy. It answers once it does nothing that the duty forbids.
    virtual void assign(region_duty duty, callback<done> reply) = 0;

    /// A request that names this region. `derive` only flushes it, through its held entry.
    /// `reply` may be empty.
    virtual void call(node_request request, callback<node_reply> reply) = 0;

    virtual void receive(node_id from, peer::region_message message) = 0;

    /// A node has come into touch or fallen out of it, or packets may have been lost.
    virtual void contacts_changed() = 0;

    /// `stopped` runs once it serves no more, and `closed` once it has no work under way. From then
    /// on it refuses every request.
    virtual void close(callback<done> stopped, callback<done> closed) = 0;
};

} // namespace troupe
