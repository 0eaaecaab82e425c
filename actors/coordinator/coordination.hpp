// What the coordinator's jobs share, and the steps that several of them take.
#pragma once

#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "actors/coordinator/catalog_keeper.hpp"
#include "actors/coordinator/coordinator.hpp"
#include "actors/coordinator/turns.hpp"

namespace troupe {

struct coordination : coordinator_surroundings {
    coordination(coordinator_surroundings surroundings, stored_catalog loaded,
                 coordinator_settings chosen);
    ~coordination();

    /// The right to change the table. Throws `error` if the coordinator takes no more changes.
    job<turn> take_table(table_name table);

    /// Taken before a table's turn, never after.
    job<turn> take_snapshot_name(std::string snapshot);

    /// Throws `error` (region_not_found).
    region_place place_of(region_id region) const;

    /// Later than every stamp given before, so that no two regions get the same HBase name.
    stamp new_region_stamp();

    region_descriptor new_region(key_range range, stamp created);

    /// A failure is only warned of, since the next start-up discards them too.
    job<> discard(std::vector<region_id> regions);

    /// Runs work that `stop` waits for.
    job<> as_change(job<> work);

    /// Runs work that nobody waits for, and warns if it fails.
    void in_background(std::string purpose, job<> work);

    void check_running() const;

    coordinator_settings settings;
    scheduler jobs;
    catalog_keeper keeper;
    turns tables{jobs};
    turns snapshots{jobs};
    turns locations{jobs}; ///< Taken while a table's regions are in transition.
    stamp last_region_stamp{};

    std::unordered_map<region_id, std::uint64_t> reported_sizes;
    std::map<table_name, std::set<region_id>> due_splits;

    bool stopping = false;
    std::size_t changes_under_way = 0;
    std::vector<callback<done>> awaiting_stop;
};

/// Throw `error` (table_disabled, table_not_disabled). `action` completes "to ...".
void check_enabled(const table_entry& table, std::string_view action);
void check_disabled(const table_entry& table, std::string_view action);

/// `hbase:meta` and `hbase:namespace` are views that the HBase gateway makes of the catalog.
bool is_system_view(const table_name& table);

std::vector<region_id> ids_of(const std::vector<region_descriptor>& regions);

/// Those that should be open. None if the table is null.
std::vector<region_descriptor> serving_regions(const table_entry* table);

} // namespace troupe
