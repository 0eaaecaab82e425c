#include <algorithm>

#include <fmt/core.h>

#include "actors/coordinator/derived_regions.hpp"
#include "actors/coordinator/namespace_rules.hpp"
#include "actors/coordinator/node_calls.hpp"
#include "actors/coordinator/requests.hpp"
#include "protocol/model/schema_split_policy.hpp"

namespace troupe {
namespace {

using namespace std::chrono_literals;
using split_keys = std::map<region_id, std::string>;

bool divides(const key_range& range, std::string_view key) {
    return key != range.start && range.contains(key);
}

std::string_view in_words(split_cause cause) {
    if (cause == split_cause::request) {
        return "as asked";
    }
    return cause == split_cause::size ? "for its size" : "for its load";
}

/// Leaves out the regions that cannot be divided.
job<split_keys> middle_keys(coordination& shared, std::vector<region_id> regions, bool by_load) {
    if (!by_load) {
        const std::optional<error> failure = co_await flush_copies(shared, regions);
        if (failure) {
            throw_failure(*failure);
        }
    }
    node_calls middles(shared);
    for (const region_id region : regions) {
        middles.send(shared.place_of(region).region().primary(),
                     node_call::middle_key{region, by_load});
    }
    co_await middles.wait(30s);

    split_keys keys;
    for (std::size_t index = 0; index < regions.size(); ++index) {
        const region_place place = shared.place_of(regions[index]);
        if (const auto& middle = middles.value<std::optional<std::string>>(index)) {
            const std::string_view key = split_policy(*place.table->schema).restrict(*middle);
            if (divides(place.region().range, key)) {
                keys.emplace(regions[index], key);
            }
        }
    }
    co_return keys;
}

job<> split_at(coordination& shared, split_keys keys, split_cause cause) {
    if (keys.empty()) {
        co_return;
    }
    const table_name name = shared.place_of(keys.begin()->first).table->schema->name;
    derivation_plan plan{.keeps_changes = true};
    std::map<region_id, std::size_t> first_daughters;
    std::vector<std::string> events;
    const stamp created = shared.new_region_stamp();
    for (const auto& [id, key] : keys) {
        const region_place place = shared.place_of(id);
        const region_descriptor& parent = place.region();
        region_descriptor left = shared.new_region_like(parent, created);
        left.range.end = key;
        region_descriptor right = shared.new_region({key, parent.range.end}, created);
        right.chosen_start = cause == split_cause::request;
        left.began = right.began = parent.began;
        events.push_back(fmt::format("split of {} at {} into regions {} and {}, {}",
                                     region_name(place), quote(key), raw(left.id), raw(right.id),
                                     in_words(cause)));
        first_daughters[id] = plan.regions.size();
        plan.regions.push_back({std::move(left), {id}});
        plan.regions.push_back({std::move(right), {id}});
    }

    plan.commit = [&](catalog_draft& draft, std::vector<region_descriptor> daughters) {
        const table_entry& before = *draft.view().table(name);
        table_entry table{.schema = before.schema};
        for (const region_descriptor& region : before.regions) {
            if (const auto found = first_daughters.find(region.id);
                found != first_daughters.end()) {
                table.regions.push_back(std::move(daughters[found->second]));
                table.regions.push_back(std::move(daughters[found->second + 1]));
            } else {
                table.regions.push_back(region);
            }
        }
        put_table(draft, std::move(table));
        draft.events.insert(draft.events.end(), events.begin(), events.end());
    };
    co_await derive_regions(shared, plan);
}

job<> attempt_halves(coordination& shared, std::vector<region_id> regions, split_cause cause) {
    split_keys keys = co_await middle_keys(shared, std::move(regions), cause == split_cause::load);
    co_await split_at(shared, std::move(keys), cause);
}

} // namespace

std::string_view split_obstacle(const catalog& contents, const table_schema& schema) {
    if (!contents.switches.at(cluster_switch::split)) {
        return "the split switch is off";
    }
    if (!schema.settings.split_enabled) {
        return "its SPLIT_ENABLED is false";
    }
    return split_policy(schema).allows_splits() ? "" : "its split policy forbids it";
}

job<> split_in_halves(coordination& shared, std::vector<region_id> regions, split_cause cause) {
    return persist(shared, [&shared, regions = std::move(regions), cause] {
        return attempt_halves(shared, regions, cause);
    });
}

job<> serve(coordination& shared, const admin::split& request) {
    const table_name name = table_of(shared, request.regions);
    const turn held = co_await shared.take_table(name);
    const auto selected = select_regions(shared, request.regions, "split it");
    const table_entry_ptr table = shared.contents().table(name);
    const auto refuse = [&](std::string_view reason) {
        throw error(error_code::invalid_split,
                    fmt::format("table {} cannot be split: {}", quote(name.text()), reason));
    };
    const std::string_view obstacle = split_obstacle(shared.contents(), *table->schema);
    if (!obstacle.empty()) {
        refuse(obstacle);
    }
    if (!request.key) {
        co_await split_in_halves(shared, ids_of(selected), split_cause::request);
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
    const std::function<job<>()> attempt = [&] {
        return split_at(shared, {{parent.id, key}}, split_cause::request);
    };
    co_await persist(shared, attempt);
}

} // namespace troupe
