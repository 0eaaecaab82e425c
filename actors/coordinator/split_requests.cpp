#include <algorithm>

#include <fmt/core.h>

#include "actors/coordinator/replies.hpp"
#include "actors/coordinator/requests.hpp"
#include "actors/coordinator/table_change.hpp"
#include "protocol/model/schema_split_policy.hpp"

namespace troupe {
namespace {

using split_keys = std::map<region_id, std::string>;

/// Why the table's regions may not split now. Empty if they may.
std::string_view split_obstacle(const catalog& contents, const table_schema& schema) {
    if (!contents.switches.at(cluster_switch::split)) {
        return "the split switch is off";
    }
    if (!schema.settings.split_enabled) {
        return "its SPLIT_ENABLED is false";
    }
    return split_policy(schema).allows_splits() ? "" : "its split policy forbids it";
}

bool divides(const key_range& range, std::string_view key) {
    return key != range.start && range.contains(key);
}

/// Of regions that have been flushed. Leaves out those that cannot be divided.
job<split_keys> middle_keys(coordination& shared, table_entry_ptr table,
                            std::vector<region_id> regions) {
    replies<std::optional<std::string>> middles(shared.jobs);
    for (const region_id region : regions) {
        shared.host.middle_key(region, middles.expect());
    }
    co_await middles.all();

    const split_policy policy(*table->schema);
    split_keys keys;
    for (std::size_t index = 0; index < regions.size(); ++index) {
        const std::optional<std::string>& middle = middles[index].value();
        if (middle &&
            divides(shared.place_of(regions[index]).region().range, policy.restrict(*middle))) {
            keys.emplace(regions[index], policy.restrict(*middle));
        }
    }
    co_return keys;
}

table_change plan_splits(coordination& shared, const table_entry& table, const split_keys& keys) {
    table_change change{table.schema->name, table_entry{.schema = table.schema}};
    const stamp created = shared.new_region_stamp();
    for (const region_descriptor& region : table.regions) {
        const auto key = keys.find(region.id);
        if (key == keys.end()) {
            change.next->regions.push_back(region);
            continue;
        }
        for (const key_range& half : {key_range{region.range.start, key->second},
                                      key_range{key->second, region.range.end}}) {
            change.next->regions.push_back(shared.new_region(half, created));
            change.derivations.push_back({change.next->regions.back().id, half, {region.id}});
        }
    }
    return change;
}

job<> split_at(coordination& shared, table_entry_ptr table, split_keys keys) {
    if (!keys.empty()) {
        const table_change change = plan_splits(shared, *table, keys);
        co_await carry_out(shared, change);
    }
}

job<> split_in_halves(coordination& shared, table_entry_ptr table, std::vector<region_id> regions) {
    co_await flush_regions(shared, regions);
    split_keys keys = co_await middle_keys(shared, table, std::move(regions));
    co_await split_at(shared, std::move(table), std::move(keys));
}

bool is_due_to_split(const coordination& shared, region_id region) {
    const region_place* place = shared.keeper.find(region);
    const auto size = shared.reported_sizes.find(region);
    if (place == nullptr || size == shared.reported_sizes.end()) {
        return false;
    }
    const table_entry& table = *place->table;
    return table.enabled && place->region().assigned &&
           split_obstacle(shared.keeper.stored(), *table.schema).empty() &&
           size->second > split_policy(*table.schema)
                              .size_limit(table.regions.size(), shared.settings.max_region_size);
}

/// Splits, in one change, all of the table's regions that fell due while it waited for its turn.
job<> split_due_regions(coordination& shared, table_name name) {
    const turn held = co_await shared.take_table(name);
    const std::set<region_id> listed = std::move(shared.due_splits.extract(name).mapped());
    std::vector<region_id> due;
    for (const region_id region : listed) {
        if (is_due_to_split(shared, region)) {
            due.push_back(region);
            shared.reported_sizes.erase(region);
        }
    }
    if (!due.empty()) {
        co_await split_in_halves(shared, shared.keeper.stored().table(name), std::move(due));
    }
}

[[noreturn]] void refuse_merge(std::string_view reason) {
    throw error(error_code::invalid_merge, fmt::format("the regions cannot be merged: {}", reason));
}

table_change plan_merge(coordination& shared, const std::vector<region_id>& regions) {
    const table_entry_ptr table = shared.place_of(regions.front()).table;
    check_enabled(*table, "merge its regions");
    if (!shared.keeper.stored().switches.at(cluster_switch::merge)) {
        refuse_merge("the merge switch is off");
    }
    if (!table->schema->settings.merge_enabled) {
        refuse_merge("their table's MERGE_ENABLED is false");
    }

    std::set<std::size_t> positions;
    for (const region_id region : regions) {
        const region_place place = shared.place_of(region);
        if (place.table != table) {
            refuse_merge("they belong to different tables");
        }
        if (!place.region().assigned) {
            refuse_merge(fmt::format("region {} is unassigned", raw(region)));
        }
        if (!positions.insert(place.index).second) {
            refuse_merge(fmt::format("region {} is named twice", raw(region)));
        }
    }
    const std::size_t first = *positions.begin();
    const std::size_t last = *positions.rbegin();
    if (last - first + 1 != positions.size()) {
        refuse_merge("they are not adjacent; name those between them too");
    }

    region_descriptor merged =
        shared.new_region({table->regions[first].range.start, table->regions[last].range.end},
                          shared.new_region_stamp());
    for (const std::size_t position : positions) {
        const region_descriptor& parent = table->regions[position];
        merged.merged_from.push_back({parent.range.start, parent.created});
    }
    table_change change{table->schema->name, *table, {{merged.id, merged.range, regions}}};
    auto& all = change.next->regions;
    all[first] = merged;
    all.erase(all.begin() + first + 1, all.begin() + last + 1);
    return change;
}

} // namespace

void consider_split(coordination& shared, region_id region) {
    if (shared.stopping || !is_due_to_split(shared, region)) {
        return;
    }
    const table_name name = shared.place_of(region).table->schema->name;
    const bool planned = shared.due_splits.contains(name);
    shared.due_splits[name].insert(region);
    if (!planned) {
        shared.in_background("split a region of table " + quote(name.text()),
                             split_due_regions(shared, name));
    }
}

void reconsider_splits(coordination& shared) {
    for (const auto& [region, size] : shared.reported_sizes) {
        consider_split(shared, region);
    }
}

job<> serve(coordination& shared, const admin::split& request) {
    const table_name name = table_of(shared, request.regions);
    const turn held = co_await shared.take_table(name);
    const auto selected = select_regions(shared, request.regions, "split it");
    const table_entry_ptr table = shared.keeper.stored().table(name);
    const auto refuse = [&](std::string_view reason) {
        throw error(error_code::invalid_split,
                    fmt::format("table {} cannot be split: {}", quote(name.text()), reason));
    };
    const std::string_view obstacle = split_obstacle(shared.keeper.stored(), *table->schema);
    if (!obstacle.empty()) {
        refuse(obstacle);
    }
    if (!request.key) {
        co_await split_in_halves(shared, table, ids_of(selected));
        co_return;
    }

    check_split_key(*request.key);
    const std::string key(split_policy(*table->schema).restrict(*request.key));
    const region_descriptor& parent = table->region_holding(key);
    if (std::ranges::count(selected, parent.id, &region_descriptor::id) == 0) {
        refuse(fmt::format("the key {} lies in another region, or an unassigned one", quote(key)));
    }
    if (!divides(parent.range, key)) {
        refuse(fmt::format("a region already starts at the key {}", quote(key)));
    }
    // Flushing first keeps the time for which lookups are held short.
    const std::vector<region_id> parents{parent.id};
    co_await flush_regions(shared, parents);
    const split_keys keys{{parent.id, key}};
    co_await split_at(shared, table, keys);
}

job<> serve(coordination& shared, const admin::merge& request) {
    if (request.regions.size() < 2) {
        refuse_merge("name at least two");
    }
    const table_name name = shared.place_of(request.regions.front()).table->schema->name;
    const turn held = co_await shared.take_table(name);
    const table_change change = plan_merge(shared, request.regions);
    co_await flush_regions(shared, request.regions);
    co_await carry_out(shared, change);
}

} // namespace troupe
