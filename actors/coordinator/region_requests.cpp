#include <algorithm>

#include <fmt/core.h>

#include "actors/coordinator/replies.hpp"
#include "actors/coordinator/requests.hpp"
#include "actors/coordinator/table_change.hpp"

namespace troupe {
namespace {

using region_list = std::vector<region_descriptor>;
using region_chore = std::function<void(const table_schema&, region_id, callback<done>)>;

void check_assigned(const region_descriptor& region, std::string_view action) {
    if (!region.assigned) {
        throw error(
            error_code::constraint_violated,
            fmt::format("region {} is unassigned; assign it to {}", raw(region.id), action));
    }
}

/// The regions that now serve the keys of those that were closed. Throws `cause` if one of those
/// should still be open.
region_list successors(const table_entry& table, const region_list& closed, const error& cause) {
    region_list found;
    auto gone = closed.begin();
    for (const region_descriptor& region : serving_regions(&table)) {
        while (gone != closed.end() && !gone->range.end.empty() &&
               gone->range.end <= region.range.start) {
            ++gone;
        }
        if (gone == closed.end() || gone->range.intersection(region.range).empty()) {
            continue;
        }
        if (gone->id == region.id && gone->epoch == region.epoch) {
            throw error(cause);
        }
        found.push_back(region);
    }
    return found;
}

/// Holds the table's turn only to hand the chore out, since it may take long. If a region is split
/// or merged meanwhile, its successors get the chore.
job<> run_chore(coordination& shared, const admin::region_selection& selection,
                std::string_view action, region_chore chore) {
    const table_name name = table_of(shared, selection);
    region_list regions;
    std::optional<error> interruption;
    do {
        turn held = co_await shared.take_table(name);
        const table_entry_ptr table = shared.keeper.stored().table(name);
        regions = interruption ? successors(*table, regions, *interruption)
                               : select_regions(shared, selection, action);
        replies<> finished(shared.jobs);
        for (const region_descriptor& region : regions) {
            chore(*table->schema, region.id, finished.expect());
        }
        held.end();
        interruption = co_await finished.settled();

        region_list closed;
        for (std::size_t index = 0; index < regions.size(); ++index) {
            const result<done>& reply = finished[index];
            if (!reply.ok() && reply.error().code() == error_code::region_not_serving) {
                closed.push_back(regions[index]);
            } else {
                reply.value();
            }
        }
        regions = std::move(closed);
    } while (!regions.empty());
}

job<> change_region(coordination& shared, region_id region, std::string_view action,
                    std::function<void(region_descriptor&)> edit) {
    const table_name name = shared.place_of(region).table->schema->name;
    const turn held = co_await shared.take_table(name);
    const region_place place = shared.place_of(region);
    check_enabled(*place.table, action);
    table_change change{name, *place.table};
    edit(change.next->regions[place.index]);
    co_await carry_out(shared, change);
}

} // namespace

table_name table_of(const coordination& shared, const admin::region_selection& selection) {
    return selection.region == region_id{} ? selection.table
                                           : shared.place_of(selection.region).table->schema->name;
}

region_list select_regions(const coordination& shared, const admin::region_selection& selection,
                           std::string_view action) {
    const table_entry& table = *shared.keeper.stored().table(table_of(shared, selection));
    check_enabled(table, action);
    if (selection.region == region_id{}) {
        return serving_regions(&table);
    }
    const region_place place = shared.place_of(selection.region);
    check_assigned(place.region(), action);
    return {place.region()};
}

job<> serve(coordination& shared, const admin::flush& request) {
    return run_chore(shared, request.regions, "flush it",
                     [&](const table_schema&, region_id region, callback<done> reply) {
                         shared.host.flush(region, std::move(reply));
                     });
}

job<> serve(coordination& shared, const admin::compact& request) {
    const auto compact = [&](const table_schema& schema, region_id region, callback<done> reply) {
        std::optional<family_id> only;
        if (request.family) {
            const family_schema* family = schema.find_family(*request.family);
            if (family == nullptr) {
                throw error(error_code::family_not_found,
                            fmt::format("table {} has no family {}", quote(schema.name.text()),
                                        quote(*request.family)));
            }
            only = family->id;
        }
        shared.host.compact(region, request.major, only, std::move(reply));
    };
    return run_chore(shared, request.regions, "compact it", compact);
}

job<> serve(coordination& shared, const admin::assign_region& request) {
    return change_region(shared, request.region, "assign a region", [](region_descriptor& region) {
        if (region.assigned) {
            throw error(error_code::constraint_violated,
                        fmt::format("region {} is already assigned", raw(region.id)));
        }
        region.assigned = true;
        region.epoch = successor(region.epoch);
    });
}

job<> serve(coordination& shared, const admin::unassign_region& request) {
    return change_region(
        shared, request.region, "unassign a region", [](region_descriptor& region) {
            if (!region.assigned) {
                throw error(error_code::constraint_violated,
                            fmt::format("region {} is already unassigned", raw(region.id)));
            }
            region.assigned = false;
        });
}

job<> serve(coordination& shared, const admin::move_region& request) {
    return change_region(shared, request.region, "move a region", [](region_descriptor& region) {
        check_assigned(region, "move it");
        region.epoch = successor(region.epoch);
    });
}

job<> serve(coordination& shared, const admin::truncate_region& request) {
    return change_region(shared, request.region, "truncate a region",
                         [&](region_descriptor& region) {
                             region = shared.new_region(region.range, shared.new_region_stamp());
                         });
}

} // namespace troupe
