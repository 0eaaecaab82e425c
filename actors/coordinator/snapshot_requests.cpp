#include <fmt/core.h>

#include "actors/coordinator/derived_regions.hpp"
#include "actors/coordinator/grant_rules.hpp"
#include "actors/coordinator/namespace_rules.hpp"
#include "actors/coordinator/node_calls.hpp"
#include "actors/coordinator/requests.hpp"
#include "protocol/model/schema_attributes.hpp"

namespace troupe {
namespace {

bool has_expired(const snapshot_entry& snapshot, stamp now) {
    const std::chrono::milliseconds age(raw(now) - raw(snapshot.created));
    return snapshot.time_to_live.count() > 0 &&
           std::chrono::ceil<std::chrono::seconds>(age) > snapshot.time_to_live;
}

const snapshot_entry& find_snapshot(const coordination& shared, const std::string& name) {
    const auto& snapshots = shared.contents().snapshots;
    const auto found = snapshots.find(name);
    if (found == snapshots.end()) {
        throw error(error_code::snapshot_not_found,
                    fmt::format("snapshot {} does not exist", quote(name)));
    }
    return found->second;
}

table_entry_ptr usable_snapshot(const coordination& shared, const std::string& name) {
    const snapshot_entry& snapshot = find_snapshot(shared, name);
    if (has_expired(snapshot, shared.cluster.wall_clock())) {
        throw error(error_code::snapshot_expired,
                    fmt::format("snapshot {} has outlived its TTL of {} s", quote(name),
                                snapshot.time_to_live.count()));
    }
    return snapshot.table;
}

/// A table whose regions, under new ids, refer to the data of those of `source`.
struct table_copy {
    table_entry_ptr source;
    table_name name;
    table_id id{};
    bool hold_source = false;
    std::function<void(catalog_draft&, table_entry)> commit;
};

job<> attempt_copy(coordination& shared, const table_copy& copy) {
    auto schema = std::make_shared<table_schema>(*copy.source->schema);
    schema->name = copy.name;
    schema->id = copy.id;
    resolve(*schema);

    derivation_plan plan;
    plan.hold_sources = copy.hold_source;
    const stamp created = shared.new_region_stamp();
    for (const region_descriptor& region : copy.source->regions) {
        plan.regions.push_back({shared.new_region_like(region, created), {region.id}});
    }
    plan.commit = [&](catalog_draft& draft, std::vector<region_descriptor> regions) {
        copy.commit(draft, {.schema = schema, .regions = std::move(regions)});
    };
    co_await derive_regions(shared, plan);
}

job<> make_copy(coordination& shared, const table_copy& copy) {
    return persist(shared, [&] { return attempt_copy(shared, copy); });
}

/// The caller has the turns of the snapshot and of the table.
job<> clone(coordination& shared, table_entry_ptr source, const admin::clone_snapshot& request) {
    check_name_is_free(shared.contents(), request.table);
    table_copy copy{std::move(source), request.table, shared.keeper.new_id<table_id>()};
    copy.commit = [&](catalog_draft& draft, table_entry entry) {
        put_table(draft, std::move(entry));
        grant_to_creator(draft, request.table, request.owner);
        if (request.with_grants) {
            restore_grants(draft, request.name, request.table);
        }
    };
    co_await make_copy(shared, copy);
}

/// The caller has the snapshot's turn.
job<> drop(coordination& shared, const std::string& name) {
    find_snapshot(shared, name);
    return shared.commit([&](catalog_draft& draft) {
        draft.edit().snapshots.erase(name);
        drop_saved_grants(draft, name);
    });
}

job<> drop_if_expired(coordination& shared, std::string name) {
    const turn held = co_await shared.take_snapshot_name(name);
    const auto& snapshots = shared.contents().snapshots;
    if (snapshots.contains(name) && has_expired(snapshots.at(name), shared.cluster.wall_clock())) {
        co_await drop(shared, name);
    }
}

} // namespace

job<> serve(coordination& shared, const admin::take_snapshot& request) {
    check_snapshot_name(request.name);
    const turn name_held = co_await shared.take_snapshot_name(request.name);
    const turn table_held = co_await shared.take_table(request.table);
    if (shared.contents().snapshots.contains(request.name)) {
        throw error(error_code::snapshot_exists,
                    fmt::format("snapshot {} already exists", quote(request.name)));
    }
    const table_entry_ptr table = shared.contents().table(request.table);

    // Copies agree only at a point where the region is held. One copy needs no pause.
    table_copy copy{table, request.table, table->schema->id, !shared.keeper.is_single_node()};
    if (!copy.hold_source && !(request.skip_flush && table->enabled)) {
        const std::optional<error> failure = co_await flush_copies(shared, ids_of(table->regions));
        if (failure) {
            throw error(*failure);
        }
    }
    copy.commit = [&](catalog_draft& draft, table_entry entry) {
        entry.enabled = table->enabled;
        draft.edit().snapshots[request.name] = {
            .name = request.name,
            .created = shared.cluster.wall_clock(),
            .time_to_live = std::max(request.time_to_live, std::chrono::seconds(0)),
            .skip_flush = request.skip_flush,
            .owner = request.owner,
            .table = std::make_shared<table_entry>(std::move(entry))};
        save_grants(draft, request.table, request.name);
    };
    co_await make_copy(shared, copy);
}

job<> serve(coordination& shared, const admin::clone_snapshot& request) {
    const turn name_held = co_await shared.take_snapshot_name(request.name);
    const table_entry_ptr source = usable_snapshot(shared, request.name);
    const turn table_held = co_await shared.take_table(request.table);
    co_await clone(shared, source, request);
}

job<> serve(coordination& shared, const admin::restore_snapshot& request) {
    const turn name_held = co_await shared.take_snapshot_name(request.name);
    const table_entry_ptr source = usable_snapshot(shared, request.name);
    const table_name& name = source->schema->name;
    const turn table_held = co_await shared.take_table(name);
    if (!shared.contents().tables.contains(name)) {
        const admin::clone_snapshot anew{request.name, name, request.with_grants, request.owner};
        co_await clone(shared, source, anew);
        co_return;
    }

    const table_entry_ptr table = shared.contents().table(name);
    check_disabled(*table, "restore a snapshot of it");
    table_copy copy{source, name, table->schema->id};
    copy.commit = [&](catalog_draft& draft, table_entry entry) {
        entry.enabled = false;
        put_table(draft, std::move(entry));
        if (request.with_grants) {
            restore_grants(draft, request.name, name);
        }
    };
    co_await make_copy(shared, copy);
}

job<> serve(coordination& shared, const admin::drop_snapshot& request) {
    const turn held = co_await shared.take_snapshot_name(request.name);
    co_await drop(shared, request.name);
}

void drop_expired_snapshots(coordination& shared) {
    const catalog_ptr contents = shared.keeper.current();
    if (!contents->switches.at(cluster_switch::snapshot_cleanup)) {
        return;
    }
    for (const auto& [name, snapshot] : contents->snapshots) {
        if (has_expired(snapshot, shared.cluster.wall_clock())) {
            shared.in_background("drop the expired snapshot " + quote(name),
                                 drop_if_expired(shared, name));
        }
    }
}

} // namespace troupe
