// Requests that may run for long, and so have no deadline. Only their retries are bounded.
#pragma once

#include "actors/client/engine/context.hpp"

namespace troupe::engine {

/// Asks every region for its share of the keys. The share of a region that has gone is asked of
/// its successors, so that each row counts once.
void run_aggregate(context& shared, table_name table, aggregate request,
                   callback<aggregate_totals> reply);

/// Sends it once, to the region's primary.
void run_task(context& shared, const region_descriptor& region,
              std::shared_ptr<const region_task> asked, callback<task_reply> reply);

/// One that is not safe to repeat is not sent again if its outcome is unknown.
void run_admin(context& shared, admin_request request, callback<admin_reply> reply);

} // namespace troupe::engine
