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

job<> serve(coordination& shared, const admin::drain_node& request);
job<> serve(coordination& shared, const admin::remove_node& request);

job<> serve(coordination& shared, const admin::change_peer& request);
job<> serve(coordination& shared, const admin::access_control& request);

job<cluster_status> read_status(coordination& shared);
job<check_report> check_cluster(coordination& shared, const admin::check& request);

/// Throws `error` (table_exists, namespace_not_found) unless a table of that name can be made.
void check_name_is_free(const catalog& contents, const table_name& table);

/// Throws `error` (invalid_argument).
void check_node_exists(const catalog& contents, node_id node);

/// Throws `error` (invalid_argument, too_large) unless the key can start a region.
void check_split_key(std::string_view key);

/// The table that the selection lies in. Throws `error` (region_not_found).
table_name table_of(const coordination& shared, const admin::region_selection& selection);

/// The selected regions that serve. Throws `error` if the table, or the one region, does not.
std::vector<region_descriptor> select_regions(const coordination& shared,
                                              const admin::region_selection& selection,
                                              std::string_view action);

/// Why the table's regions may not split, or merge, now. Empty if they may.
std::string_view split_obstacle(const catalog& contents, const table_schema& schema);
std::string_view merge_obstacle(const catalog& contents, const table_schema& schema);

enum class split_cause : std::uint8_t { request, size, load };

/// Splits each region at its middle key, if it has one. The caller has the table's turn.
job<> split_in_halves(coordination& shared, std::vector<region_id> regions, split_cause cause);

/// `cause` ends the line in the log.
job<> merge_regions(coordination& shared, std::vector<region_id> regions, std::string cause);

/// Waits until the move is over, and throws if it failed.
job<> carry_out_move(coordination& shared, region_id region, region_move move);

/// A move of the lead to `to`, which takes another's place if it has no copy.
region_move move_of_lead(const coordination& shared, const region_place& place, node_id to,
                         std::string_view cause);

void drop_expired_snapshots(coordination& shared);

} // namespace troupe
