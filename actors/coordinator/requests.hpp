// The job that serves each administrative request. A request outlives its job.
#pragma once

#include "actors/coordinator/coordination.hpp"

namespace troupe {

job<> serve(coordination& shared, const admin::create_namespace& request);
job<> serve(coordination& shared, const admin::alter_namespace& request);
job<> serve(coordination& shared, const admin::drop_namespace& request);

job<> serve(coordination& shared, const admin::create_table& request);
job<> serve(coordination& shared, const admin::alter_table& request);
job<> serve(coordination& shared, const admin::add_family& request);
job<> serve(coordination& shared, const admin::alter_family& request);
job<> serve(coordination& shared, const admin::drop_family& request);
job<> serve(coordination& shared, const admin::enable_table& request);
job<> serve(coordination& shared, const admin::disable_table& request);
job<> serve(coordination& shared, const admin::truncate_table& request);
job<> serve(coordination& shared, const admin::drop_table& request);

job<> serve(coordination& shared, const admin::flush& request);
job<> serve(coordination& shared, const admin::compact& request);
job<> serve(coordination& shared, const admin::assign_region& request);
job<> serve(coordination& shared, const admin::unassign_region& request);
job<> serve(coordination& shared, const admin::move_region& request);
job<> serve(coordination& shared, const admin::truncate_region& request);

job<> serve(coordination& shared, const admin::split& request);
job<> serve(coordination& shared, const admin::merge& request);

job<> serve(coordination& shared, const admin::take_snapshot& request);
job<> serve(coordination& shared, const admin::clone_snapshot& request);
job<> serve(coordination& shared, const admin::restore_snapshot& request);
job<> serve(coordination& shared, const admin::drop_snapshot& request);

/// Throws `error` (table_exists, namespace_not_found) unless a table of that name can be made.
void check_name_is_free(const catalog& contents, const table_name& table);

/// Throws `error` (invalid_argument, too_large) unless the key can start a region.
void check_split_key(std::string_view key);

/// The table that the selection lies in. Throws `error` (region_not_found).
table_name table_of(const coordination& shared, const admin::region_selection& selection);

/// The selected regions that serve. Throws `error` if the table, or the one region, does not.
std::vector<region_descriptor> select_regions(const coordination& shared,
                                              const admin::region_selection& selection,
                                              std::string_view action);

/// Starts a split if the size that the region last reported calls for one.
void consider_split(coordination& shared, region_id region);

/// For when a switch or a schema has changed.
void reconsider_splits(coordination& shared);

void drop_expired_snapshots(coordination& shared);

} // namespace troupe
