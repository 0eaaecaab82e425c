// What the coordinator needs of the node that it runs on. Calls are made on the first loop, and
// answered there later, never within the call.
#pragma once

#include <chrono>
#include <functional>

#include "protocol/model/node_call.hpp"

namespace troupe {

struct node_health {
    /// Whether it answers heartbeats. A node that has just become known has a moment's grace.
    bool in_touch = true;
    std::chrono::milliseconds silent_for{0};
    bool leaving = false; ///< It is stopping, or its disk is full: it should have no duties.
};

class cluster_access {
public:
    virtual ~cluster_access() = default;

    /// A single node is `node_id{}`. Fails with `unavailable` if the node is out of touch, and
    /// with `connection_lost` if it falls out of touch or restarts before it answers.
    virtual void call(node_id node, node_request request, callback<node_reply> reply) = 0;

    /// Each node brings itself into line with the catalog: it opens a copy of every region that
    /// names it, of disabled tables and snapshots too, gives each its role and schema, and closes
    /// and forgets the rest. Answers, never with an error, once all that are in touch have done so.
    /// In a cluster the catalog must be a stored one. `reply` may be empty.
    virtual void publish(catalog_ptr catalog, callback<done> reply) = 0;

    virtual node_health health(node_id node) const = 0;

    /// False while this node is cut off from most others, and so may itself be the one at fault.
    /// It turns true again once no other node has taken over for some seconds.
    virtual bool may_judge_nodes() const = 0;

    virtual stamp wall_clock() = 0;
    virtual std::chrono::steady_clock::time_point steady_clock() = 0;
    virtual void after(std::chrono::milliseconds delay, callback<done> reply) = 0;

    /// Runs blocking work on another thread. `reply` gets the `error` that it throws, if any.
    virtual void run_blocking(std::function<void()> work, callback<done> reply) = 0;

    /// For the log: what the coordinator decided, and the failures of work that it will retry.
    virtual void inform(const std::string& event) = 0;
    virtual void warn(const std::string& warning) = 0;
};

} // namespace troupe
