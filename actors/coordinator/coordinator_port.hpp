// The coordinator as the node that it runs on addresses it: the state machine itself, or its actor.
#pragma once

#include "protocol/model/node_call.hpp"

namespace troupe {

/// Used on the first loop. Destroying it is as a crash: the work under way stops, unanswered.
class coordinator_port {
public:
    virtual ~coordinator_port() = default;

    /// The node itself answers `read_catalog` and `locate_table`.
    virtual void administer(admin_request request, callback<admin_reply> reply) = 0;

    virtual void report(node_id from, node_report report) = 0;

    /// A stored catalog that has reached the node in another way, as when a node has enrolled.
    virtual void learn(catalog_ptr catalog) = 0;

    /// Every 100 ms, and at once when a node's health has changed.
    virtual void review() = 0;

    /// Refuses new changes, lets those under way finish, and then calls back.
    virtual void stop(callback<done> reply) = 0;
};

} // namespace troupe
