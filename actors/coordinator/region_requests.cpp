#include <algorithm>

#include <fmt/core.h>

#include "actors/coordinator/listed_change.hpp"
#include "actors/coordinator/placer.hpp"
#include "actors/coordinator/requests.hpp"

namespace troupe {
namespace {

using region_list = std::vector<region_descriptor>;
using region_chore = std::function<node_request(const table_schema&, region_id)>;

void check_assigned(const region_descriptor& region, std::string_view action) {
    if (!region.assigned) {
        throw error(
            error_code::constraint_violated,
            fmt::format("region {} is unassigned; assign it to {}", raw(region.id), action));
    }
}

region_list serving_regions(const table_entry& table) {
    region_list serving;
    if (table.enabled) {
        std::ranges::copy_if(table.regions, std::back_inserter(serving),
                             &region_descriptor::assigned);
    }
    return serving;
}

/// The regions that now serve the keys of `former`.
region_list successors(const table_entry& table, const region_list& former) {
    region_list found;
    auto gone = former.begin();
    for (const region_descriptor& region : serving_regions(table)) {
        while (gone != former.end() && !gone->range.end.empty() &&
               gone->range.end <= region.range.start) {
            ++gone;
        }
        if (gone != former.end() && !gone->range.intersection(region.range).empty()) {
            found.push_back(region);
        }
    }
    return found;
}

/// Gives every working copy the chore, and holds the table's turn only to hand it out, since it may
/// take long. If a region is split, merged or fails over meanwhile, its successors get the chore.
class chore_run {
public:
    chore_run(coordination& shared, const admin::region_selection& selection,
              std::string_view action, region_chore chore)
        : shared_(shared), selection_(selection), table_(table_of(shared, selection)),
          action_(action), chore_(std::move(chore)) {}

    job<> attempt() {
        turn held = co_await shared_.take_table(table_);
        const table_entry_ptr table = shared_.contents().table(table_);
        const region_list regions = left_.empty() ? select_regions(shared_, selection_, action_)
                                                  : successors(*table, left_);
        node_calls calls(shared_);
        std::vector<std::size_t> copies;
        for (const region_descriptor& region : regions) {
            const std::vector<node_id> nodes = working_copies(shared_, region);
            for (const node_id node : nodes) {
                calls.send(node, chore_(*table->schema, region.id));
            }
            copies.push_back(nodes.size());
        }
        held.end();
        co_await calls.wait();

        left_.clear();
        std::optional<error> interruption;
        std::size_t call = 0;
        for (std::size_t index = 0; index < regions.size(); ++index) {
            for (std::size_t copy = 0; copy < copies[index]; ++copy) {
                const result<node_reply>& reply = calls[call++];
                if (!reply.ok() && !reply.error().is_passing()) {
                    throw error(reply.error());
                }
                if (!reply.ok() && copy == 0) {
                    interruption = reply.error();
                    left_.push_back(regions[index]);
                }
            }
        }
        if (interruption) {
            throw setback(*interruption);
        }
    }

private:
    coordination& shared_;
    const admin::region_selection& selection_;
    table_name table_;
    std::string_view action_;
    region_chore chore_;
    region_list left_;
};

job<> run_chore(coordination& shared, const admin::region_selection& selection,
                std::string_view action, region_chore chore) {
    chore_run run(shared, selection, action, std::move(chore));
    const std::function<job<>()> attempt = [&] { return run.attempt(); };
    co_await persist(shared, attempt);
}

job<> change_region(coordination& shared, region_id region, std::string_view action,
                    std::function<void(region_descriptor&)> edit) {
    const table_name name = shared.place_of(region).table->schema->name;
    const turn held = co_await shared.take_table(name);
    check_enabled(*shared.place_of(region).table, action);
    const catalog_edit edit_region = [&](catalog_draft& draft) {
        region_descriptor next = draft.find(region).value().region();
        edit(next);
        draft.replace(std::move(next));
    };
    co_await shared.commit(edit_region);
}

/// The backup that leads the least, or else the emptiest other node, or else the primary.
node_id choose_destination(const coordination& shared, const region_descriptor& region) {
    std::vector<node_id> backups;
    for (const replica& copy : region.replicas) {
        if (copy.node != region.primary() && shared.nodes.is_sound(copy, region.id) &&
            shared.nodes.of(copy.node).is_usable()) {
            backups.push_back(copy.node);
        }
    }
    placer places(shared.nodes, shared.keeper.regions(), placer::purpose::urgent_copies);
    return backups.empty() ? places.choose_for_copy(region).value_or(region.primary())
                           : places.choose_primary(backups);
}

/// The hold keeps a primary that has not heard of the change from taking writes after it. A region
/// with no primary at work is replaced all the same: that is the way out for one whose data is
/// lost.
job<> replace_with_empty(coordination& shared, listed_change& change, region_id region) {
    const node_id primary = shared.place_of(region).region().primary();
    if (shared.nodes.of(primary).in_touch && !shared.nodes.is_unfit(primary, region)) {
        const std::vector<region_id> regions{region};
        co_await change.hold(regions, std::chrono::seconds(2));
        change.check_all_held();
    }
    const catalog_edit edit = [&](catalog_draft& draft) {
        change.check_holds(draft);
        const region_place place = draft.find(region).value();
        region_descriptor empty = shared.new_region_like(place.region(), shared.new_region_stamp());
        place_empty_regions(shared, draft.view(), *place.table->schema, {&empty, 1});
        draft.edit_table(place.table->schema->name).regions[place.index] = std::move(empty);
    };
    co_await change.commit(edit);
}

job<> attempt_truncation(coordination& shared, region_id region) {
    listed_change change(shared);
    co_await change.run(std::vector<region_id>(), replace_with_empty(shared, change, region));
}

} // namespace

table_name table_of(const coordination& shared, const admin::region_selection& selection) {
    return selection.region == region_id{} ? selection.table
                                           : shared.place_of(selection.region).table->schema->name;
}

region_list select_regions(const coordination& shared, const admin::region_selection& selection,
                           std::string_view action) {
    const table_entry& table = *shared.contents().table(table_of(shared, selection));
    check_enabled(table, action);
    if (selection.region == region_id{}) {
        return serving_regions(table);
    }
    const region_place place = shared.place_of(selection.region);
    check_assigned(place.region(), action);
    return {place.region()};
}

job<> serve(coordination& shared, const admin::flush& request) {
    return run_chore(
        shared, request.regions, "flush it",
        [](const table_schema& /*schema*/, region_id region) { return node_call::flush{region}; });
}

job<> serve(coordination& shared, const admin::compact& request) {
    const auto compact = [&](const table_schema& schema, region_id region) {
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
        return node_call::compact{region, request.major, only};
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
    const std::function<void(region_descriptor&)> unassign = [](region_descriptor& region) {
        if (!region.assigned) {
            throw error(error_code::constraint_violated,
                        fmt::format("region {} is already unassigned", raw(region.id)));
        }
        region.assigned = false;
    };
    co_await change_region(shared, request.region, "unassign a region", unassign);
    const std::vector<region_id> regions{request.region};
    co_await flush_copies(shared, regions);
}

job<> serve(coordination& shared, const admin::move_region& request) {
    shared.check_running();
    const region_place place = shared.place_of(request.region);
    check_enabled(*place.table, "move a region");
    check_assigned(place.region(), "move it");
    if (request.to != node_id{}) {
        check_node_exists(shared.contents(), request.to);
    }
    if (shared.keeper.is_single_node()) {
        const std::function<void(region_descriptor&)> renew = [](region_descriptor& region) {
            region.epoch = successor(region.epoch);
        };
        co_await change_region(shared, request.region, "move a region", renew);
        co_return;
    }

    shared.nodes.refresh(shared.contents());
    const node_id to =
        request.to == node_id{} ? choose_destination(shared, place.region()) : request.to;
    if (!shared.nodes.of(to).is_usable()) {
        throw error(error_code::constraint_violated,
                    fmt::format("{} is down, stopping or draining; name another node",
                                node_name(shared.contents(), to)));
    }
    region_move move = move_of_lead(shared, place, to, "as asked");
    move.epoch_to_end = place.region().epoch;
    co_await carry_out_move(shared, request.region, move);
}

job<> serve(coordination& shared, const admin::truncate_region& request) {
    const table_name name = shared.place_of(request.region).table->schema->name;
    const turn held = co_await shared.take_table(name);
    check_enabled(*shared.place_of(request.region).table, "truncate a region");
    const std::function<job<>()> attempt = [&] {
        return attempt_truncation(shared, request.region);
    };
    co_await persist(shared, attempt);
}

} // namespace troupe
