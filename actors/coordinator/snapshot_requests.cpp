#include <fmt/core.h>

#include "actors/coordinator/replies.hpp"
#include "actors/coordinator/requests.hpp"
#include "actors/coordinator/table_change.hpp"
#include "protocol/model/schema_attributes.hpp"

namespace troupe {
namespace {

bool has_expired(const snapshot_entry& snapshot, stamp now) {
    const std::chrono::milliseconds age(raw(now) - raw(snapshot.created));
    return snapshot.time_to_live.count() > 0 &&
           std::chrono::ceil<std::chrono::seconds>(age) > snapshot.time_to_live;
}

const snapshot_entry& find_snapshot(const coordination& shared, const std::string& name) {
    const auto& snapshots = shared.keeper.stored().snapshots;
    const auto found = snapshots.find(name);
    if (found == snapshots.end()) {
        throw error(error_code::snapshot_not_found,
                    fmt::format("snapshot {} does not exist", quote(name)));
    }
    return found->second;
}

table_entry_ptr usable_snapshot(const coordination& shared, const std::string& name) {
    const snapshot_entry& snapshot = find_snapshot(shared, name);
    if (has_expired(snapshot, shared.now())) {
        throw error(error_code::snapshot_expired,
                    fmt::format("snapshot {} has outlived its TTL of {} s", quote(name),
                                snapshot.time_to_live.count()));
    }
    return snapshot.table;
}

/// An enabled table whose regions, under new ids, refer to what those of `source` have flushed.
table_change plan_copy(coordination& shared, const table_entry& source, const table_name& name,
                       table_id id) {
    auto schema = std::make_shared<table_schema>(*source.schema);
    schema->name = name;
    schema->id = id;
    resolve(*schema);

    table_change change{name, table_entry{.schema = std::move(schema)}};
    const stamp created = shared.new_region_stamp();
    for (const region_descriptor& region : source.regions) {
        change.next->regions.push_back(shared.new_region(region.range, created));
        change.derivations.push_back({change.next->regions.back().id, region.range, {region.id}});
    }
    return change;
}

/// The caller has the turns of the snapshot and of the table.
job<> clone(coordination& shared, const table_entry& source, const table_name& name) {
    check_name_is_free(shared.keeper.stored(), name);
    const table_change change = plan_copy(shared, source, name, shared.keeper.new_id<table_id>());
    co_await carry_out(shared, change);
}

/// The caller has the snapshot's turn.
job<> drop(coordination& shared, const std::string& name) {
    std::vector<region_id> regions = ids_of(find_snapshot(shared, name).table->regions);
    const catalog_edit edit = [&](catalog& contents) { contents.snapshots.erase(name); };
    co_await shared.keeper.commit(edit);
    shared.keeper.publish();
    co_await shared.discard(std::move(regions));
}

job<> drop_if_expired(coordination& shared, std::string name) {
    const turn held = co_await shared.take_snapshot_name(name);
    const auto& snapshots = shared.keeper.stored().snapshots;
    if (snapshots.contains(name) && has_expired(snapshots.at(name), shared.now())) {
        co_await drop(shared, name);
    }
}

} // namespace

job<> serve(coordination& shared, const admin::take_snapshot& request) {
    check_snapshot_name(request.name);
    const turn name_held = co_await shared.take_snapshot_name(request.name);
    const turn table_held = co_await shared.take_table(request.table);
    if (shared.keeper.stored().snapshots.contains(request.name)) {
        throw error(error_code::snapshot_exists,
                    fmt::format("snapshot {} already exists", quote(request.name)));
    }
    const table_entry_ptr table = shared.keeper.stored().table(request.table);
    if (!request.skip_flush) {
        co_await flush_regions(shared, ids_of(serving_regions(table.get())));
    }

    table_change copy = plan_copy(shared, *table, request.table, table->schema->id);
    copy.next->enabled = table->enabled;
    const snapshot_entry snapshot{.name = request.name,
                                  .created = shared.now(),
                                  .time_to_live =
                                      std::max(request.time_to_live, std::chrono::seconds(0)),
                                  .skip_flush = request.skip_flush,
                                  .owner = request.owner,
                                  .table = std::make_shared<table_entry>(*copy.next)};
    const catalog_edit edit = [&](catalog& contents) {
        contents.snapshots.emplace(snapshot.name, snapshot);
    };

    std::optional<error> failure;
    try {
        replies<> derived(shared.jobs);
        shared.host.derive(std::move(copy.derivations), derived.expect());
        co_await derived.all();
        co_await shared.keeper.commit(edit);
        shared.keeper.publish();
        co_return;
    } catch (const error& refusal) {
        failure = refusal;
    }
    if (!shared.keeper.halted()) {
        co_await shared.discard(ids_of(snapshot.table->regions));
    }
    throw error(*failure);
}

job<> serve(coordination& shared, const admin::clone_snapshot& request) {
    const turn name_held = co_await shared.take_snapshot_name(request.name);
    const table_entry_ptr source = usable_snapshot(shared, request.name);
    const turn table_held = co_await shared.take_table(request.table);
    co_await clone(shared, *source, request.table);
}

job<> serve(coordination& shared, const admin::restore_snapshot& request) {
    const turn name_held = co_await shared.take_snapshot_name(request.name);
    const table_entry_ptr source = usable_snapshot(shared, request.name);
    const table_name& name = source->schema->name;
    const turn table_held = co_await shared.take_table(name);
    if (!shared.keeper.stored().tables.contains(name)) {
        co_await clone(shared, *source, name);
        co_return;
    }

    const table_entry_ptr table = shared.keeper.stored().table(name);
    check_disabled(*table, "restore a snapshot of it");
    table_change change = plan_copy(shared, *source, name, table->schema->id);
    change.next->enabled = false;
    co_await carry_out(shared, change);
}

job<> serve(coordination& shared, const admin::drop_snapshot& request) {
    const turn held = co_await shared.take_snapshot_name(request.name);
    co_await drop(shared, request.name);
}

void drop_expired_snapshots(coordination& shared) {
    const catalog_ptr contents = shared.keeper.published();
    if (!contents->switches.at(cluster_switch::snapshot_cleanup)) {
        return;
    }
    for (const auto& [name, snapshot] : contents->snapshots) {
        if (has_expired(snapshot, shared.now())) {
            shared.in_background("drop the expired snapshot " + quote(name),
                                 drop_if_expired(shared, name));
        }
    }
}

} // namespace troupe
