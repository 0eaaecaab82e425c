// How the threads that send changes reach their own node, whose service belongs to one loop.
#pragma once

#include <memory>

#include "actors/node/service.hpp"
#include "actors/runtime/runtime.hpp"
#include "protocol/model/principal.hpp"

namespace troupe::feed {

/// Thread-safe. Replies run on the loop.
struct node_link {
    event_loop& loop;
    service& node;

    /// Blocks. No region of the node knows a newer one.
    catalog_ptr catalog() const {
        catalog_ptr newest;
        run_and_wait(loop, [&] { newest = node.catalog(); });
        return newest;
    }

    void execute(region_id region, std::shared_ptr<const region_task> asked,
                 callback<task_reply> reply) const {
        loop.post([&served = node, region, asked = std::move(asked), reply = std::move(reply)] {
            served.execute(task_request{region, asked, internal_principal(), reach::local_primary},
                           reply);
        });
    }

    void administer(admin_request request, callback<admin_reply> reply) const {
        loop.post([&served = node, request = std::move(request), reply = std::move(reply)] {
            served.administer(request, internal_principal(), reply);
        });
    }
};

} // namespace troupe::feed
