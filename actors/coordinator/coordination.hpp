// What the coordinator's jobs share, and the steps that several of them take.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "actors/coordinator/catalog_keeper.hpp"
#include "actors/coordinator/coordinator_settings.hpp"
#include "actors/coordinator/roster.hpp"
#include "actors/coordinator/turns.hpp"

namespace troupe {

/// Its steps are: list the new copies, wait until they are in sync, hand over, unlist the old.
struct region_move {
    std::optional<node_id> leader; ///< Gets a copy too, if it has none.
    std::vector<node_id> arriving;
    std::vector<node_id> departing;
    epoch epoch_to_end{}; ///< Takes a hand-over even if `leader` leads already.
    std::string event;    ///< For the log, once it is done.
    steady_time started;
    std::uint64_t number = 0; ///< Tells it from a later move of the region.
    callback<done> reply;
};

struct coordination {
    coordination(cluster_access& access, catalog_store& store, catalog_ptr stored,
                 coordinator_settings chosen);

    /// Valid until the job next waits.
    const catalog& contents() const {
        return *keeper.current();
    }

    steady_time now() const {
        return cluster.steady_clock();
    }

    /// The right to change the table. Throws `error` if the coordinator takes no more changes.
    job<turn> take_table(table_name table);

    /// Taken before a table's turn, never after.
    job<turn> take_snapshot_name(std::string snapshot);

    /// As the keeper's, but refused once the coordinator is stopping.
    job<> commit(catalog_edit edit);

    /// Among the tables' regions. Throws `error` (region_not_found).
    region_place place_of(region_id region) const;

    /// Later than every stamp given before, so that no two regions get the same HBase name.
    stamp new_region_stamp();

    region_descriptor new_region(key_range range, stamp created);

    /// For the same keys.
    region_descriptor new_region_like(const region_descriptor& former, stamp created);

    /// Takes the place of any move of the region that is under way.
    void start_move(region_id region, region_move move);
    void end_move(region_id region, const result<done>& outcome);
    void end_all_moves(const error& cause);

    /// Runs work that `stop` waits for.
    job<> as_change(job<> work);

    /// Runs work that nobody waits for, and warns if it fails.
    void in_background(std::string purpose, job<> work);

    void check_running() const;

    cluster_access& cluster;
    coordinator_settings settings;
    scheduler jobs;
    catalog_keeper keeper;
    roster nodes{cluster};
    turns tables{jobs};
    turns snapshots{jobs};
    stamp last_region_stamp{};

    std::function<void()> wake_caretaker;
    std::set<region_id> to_examine; ///< By the caretaker, in its next round.
    std::set<region_id> held;       ///< For a change, or about to be.
    std::map<region_id, region_move> moves;
    std::uint64_t moves_started = 0;
    std::map<region_id, steady_time> resting; ///< The balancer leaves them alone until then.

    bool stopping = false;
    std::size_t changes_under_way = 0;
    std::vector<callback<done>> awaiting_stop;
};

/// Throw `error` (table_disabled, table_not_disabled). `action` completes "to ...".
void check_enabled(const table_entry& table, std::string_view action);
void check_disabled(const table_entry& table, std::string_view action);

std::vector<region_id> ids_of(const std::vector<region_descriptor>& regions);

/// For messages: "region 7 of table 't'".
std::string region_name(const region_place& place);

/// For messages: "1 region" or "2 regions".
std::string regions_counted(std::size_t count);

} // namespace troupe
