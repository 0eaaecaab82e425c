// What a gateway sees of the node. Each event loop has its own, to be used on that loop alone.
// Callbacks run on the same loop, and never within the call that took them.
#pragma once

#include "protocol/model/admin.hpp"
#include "protocol/model/request.hpp"

namespace troupe {

namespace security {
class guard;
}

class service {
public:
    virtual ~service() = default;

    // A region that the request cannot reach gives `region_not_serving`. One that is being split,
    // merged or moved gives it once the catalog shows where to go. A write that was under way when
    // its primary was lost gives `connection_lost` or `timed_out`.
    virtual void execute(batch_request request, callback<batch_reply> reply) = 0;
    virtual void execute(scan_request request, callback<scan_page> reply) = 0;
    virtual void execute(aggregate_request request, callback<aggregate_totals> reply) = 0;
    virtual void execute(task_request request, callback<task_reply> reply) = 0;

    virtual void administer(admin_request request, principal_ptr principal,
                            callback<admin_reply> reply) = 0;

    /// The newest catalog. It shows every change that has been answered.
    virtual catalog_ptr catalog() const = 0;

    /// Cheaper than asking for the catalog.
    virtual std::uint64_t catalog_version() const {
        return catalog()->version;
    }

    /// The access check, for what a gateway answers by itself. Null if no login is required.
    virtual security::guard* guard() {
        return nullptr;
    }

    virtual const request_limits& limits() const = 0;

    /// This node, among the catalog's. Zero for a single node.
    virtual node_id self() const {
        return {};
    }
};

} // namespace troupe
