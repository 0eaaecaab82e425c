#include <algorithm>

#include <fmt/core.h>

#include "actors/coordinator/derived_regions.hpp"
#include "actors/coordinator/node_calls.hpp"
#include "actors/coordinator/requests.hpp"

namespace troupe {
namespace {

[[noreturn]] void refuse_merge(std::string_view reason) {
    throw error(error_code::invalid_merge, fmt::format("the regions cannot be merged: {}", reason));
}

/// Gives them in key order. Throws `error` unless they can be merged.
std::vector<region_place> check_merge(const coordination& shared,
                                      const std::vector<region_id>& regions) {
    const table_entry_ptr table = shared.place_of(regions.front()).table;
    check_enabled(*table, "merge its regions");
    if (const auto obstacle = merge_obstacle(shared.contents(), *table->schema);
        !obstacle.empty()) {
        refuse_merge(obstacle);
    }

    std::vector<region_place> places;
    for (const region_id region : regions) {
        places.push_back(shared.place_of(region));
        if (places.back().table != table) {
            refuse_merge("they belong to different tables");
        }
        if (!places.back().region().assigned) {
            refuse_merge(fmt::format("region {} is unassigned", raw(region)));
        }
    }
    std::ranges::sort(places, {}, &region_place::index);
    if (const auto twice = std::ranges::adjacent_find(places, {}, &region_place::index);
        twice != places.end()) {
        refuse_merge(fmt::format("region {} is named twice", raw(twice->region().id)));
    }
    if (places.back().index - places.front().index + 1 != places.size()) {
        refuse_merge("they are not adjacent; name those between them too");
    }
    return places;
}

/// What brings the region's copies onto the nodes of `anchor`. No node arrives if they are there.
region_move move_towards(const coordination& shared, const region_place& place,
                         const region_descriptor& anchor) {
    region_move move;
    const region_descriptor& region = place.region();
    for (const replica& copy : anchor.replicas) {
        if (region.replica_on(copy.node) == nullptr && shared.nodes.of(copy.node).is_usable()) {
            move.arriving.push_back(copy.node);
        }
    }
    for (const replica& copy : region.replicas) {
        if (anchor.replica_on(copy.node) == nullptr) {
            move.departing.push_back(copy.node);
        }
    }
    if (anchor.replica_on(region.primary()) == nullptr) {
        move.leader = anchor.primary();
    }
    move.event = fmt::format("move of {} to the nodes of region {}, for a merge",
                             region_name(place), raw(anchor.id));
    return move;
}

/// The largest region stays where it is.
job<> bring_together(coordination& shared, std::vector<region_id> regions) {
    check_merge(shared, regions);
    const region_id largest = std::ranges::max(regions, {}, [&](region_id region) {
        return shared.keeper.regions().load_of(region).value_or(region_load{}).stored_bytes;
    });
    shared.resting[largest] = shared.now() + std::chrono::minutes(5);
    for (const region_id region : regions) {
        const region_move move =
            move_towards(shared, shared.place_of(region), shared.place_of(largest).region());
        if (move.arriving.empty()) {
            continue;
        }
        try {
            co_await carry_out_move(shared, region, move);
        } catch (const error& failure) {
            throw_failure(failure);
        }
    }
}

job<> attempt_merge(coordination& shared, std::vector<region_id> regions, std::string cause) {
    const table_name name = shared.place_of(regions.front()).table->schema->name;
    if (!shared.keeper.is_single_node()) {
        co_await bring_together(shared, regions);
    }
    const turn held = co_await shared.take_table(name);
    const std::vector<region_place> parents = check_merge(shared, regions);

    derived_region merged;
    merged.region = shared.new_region_like(parents.front().region(), shared.new_region_stamp());
    merged.region.range.end = parents.back().region().range.end;
    merged.region.began = {};
    for (const region_place& parent : parents) {
        merged.region.merged_from.push_back({parent.region().range.start, parent.region().created});
        merged.sources.push_back(parent.region().id);
        merged.region.began = std::max(merged.region.began, parent.region().began);
    }
    derivation_plan plan{.keeps_changes = true};
    plan.regions.push_back(merged);
    plan.commit = [&](catalog_draft& draft, std::vector<region_descriptor> made) {
        auto& all = draft.edit_table(name).regions;
        const auto first = all.begin() + parents.front().index;
        *first = std::move(made.front());
        all.erase(first + 1, first + parents.size());
        draft.events.push_back(fmt::format("merge of {} regions of table {} into region {}, {}",
                                           parents.size(), quote(name.text()),
                                           raw(merged.region.id), cause));
    };
    co_await derive_regions(shared, plan);
}

} // namespace

std::string_view merge_obstacle(const catalog& contents, const table_schema& schema) {
    if (!contents.switches.at(cluster_switch::merge)) {
        return "the merge switch is off";
    }
    return schema.settings.merge_enabled ? "" : "their table's MERGE_ENABLED is false";
}

job<> merge_regions(coordination& shared, std::vector<region_id> regions, std::string cause) {
    return persist(shared, [&shared, regions = std::move(regions), cause = std::move(cause)] {
        return attempt_merge(shared, regions, cause);
    });
}

job<> serve(coordination& shared, const admin::merge& request) {
    if (request.regions.size() < 2) {
        refuse_merge("name at least two");
    }
    return merge_regions(shared, request.regions, "as asked");
}

} // namespace troupe
