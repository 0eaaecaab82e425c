#include <algorithm>

#include <fmt/core.h>

#include "actors/coordinator/node_calls.hpp"
#include "actors/coordinator/replica_rules.hpp"
#include "actors/coordinator/requests.hpp"

namespace troupe {
namespace {

using namespace std::chrono_literals;

[[noreturn]] void refuse(const catalog& contents, node_id node, std::string_view action,
                         std::string_view reason) {
    throw error(error_code::constraint_violated,
                fmt::format("{} cannot be {}: {}", node_name(contents, node), action, reason));
}

template <class Visit>
void for_each_table(const catalog& contents, Visit visit) {
    for (const auto& [name, table] : contents.tables) {
        visit(*table);
    }
    for (const auto& [name, snapshot] : contents.snapshots) {
        visit(*snapshot.table);
    }
}

void check_can_drain(const catalog& contents, node_id node) {
    std::size_t needed = 1;
    for_each_table(contents, [&](const table_entry& table) {
        needed = std::max(needed, fewest_in_sync(*table.schema));
    });
    const std::size_t others = std::ranges::count_if(contents.nodes, [&](const auto& other) {
        return other.first != node && other.second.state == node_state::active;
    });
    if (others < needed) {
        refuse(contents, node, "drained",
               fmt::format("the tables need {} other node(s), and there would be {}; add one first",
                           needed, others));
    }
}

/// The region without the node, whatever that leaves of its in-sync set. Throws if it leaves none.
region_descriptor without(const catalog& contents, replica_rules& rules, const table_entry& table,
                          region_descriptor region, node_id node) {
    const auto heir = std::ranges::find_if(region.replicas, [&](const replica& copy) {
        return copy.node != node && copy.in_sync &&
               contents.nodes.at(copy.node).state != node_state::lost;
    });
    if (heir == region.replicas.end()) {
        refuse(contents, node, "removed",
               fmt::format("it has the only in-sync copy of region {} of table {}; start the node, "
                           "or give the data up by truncating the region or dropping its table or "
                           "snapshot",
                           raw(region.id), quote(table.schema->name.text())));
    }
    if (region.primary() == node) {
        rules.promote(region, *table.schema,
                      rules.choose_successor(region, false).value_or(heir->node));
    }
    unlist(region, node);
    return region;
}

} // namespace

void check_node_exists(const catalog& contents, node_id node) {
    if (contents.nodes.empty()) {
        throw error(error_code::invalid_argument, "this is a single node, not part of a cluster");
    }
    if (!contents.nodes.contains(node)) {
        throw error(error_code::invalid_argument,
                    fmt::format("the cluster has no {}; `troupe status` lists its nodes",
                                node_name(contents, node)));
    }
}

region_move move_of_lead(const coordination& shared, const region_place& place, node_id to,
                         std::string_view cause) {
    const region_descriptor& region = place.region();
    region_move move{.leader = to};
    if (region.replica_on(to) == nullptr &&
        region.replicas.size() >= place.table->schema->settings.copies) {
        // A copy in the same zone makes way if there is one, so that the zones stay as they are.
        const auto neighbour = std::ranges::find_if(region.replicas, [&](const replica& copy) {
            return shared.nodes.of(copy.node).zone == shared.nodes.of(to).zone;
        });
        move.departing = {neighbour == region.replicas.end() ? region.primary() : neighbour->node};
    }
    move.event = fmt::format("move of {} from {} to {}, {}", region_name(place),
                             node_name(shared.contents(), region.primary()),
                             node_name(shared.contents(), to), cause);
    return move;
}

job<> carry_out_move(coordination& shared, region_id region, region_move move) {
    shared.check_running();
    replies<> moved(shared.jobs);
    move.reply = moved.expect();
    shared.resting[region] = shared.now() + 5min;
    shared.start_move(region, std::move(move));
    co_await moved.all();
    co_await shared.keeper.taken_up();
}

job<> serve(coordination& shared, const admin::drain_node& request) {
    return shared.commit([&](catalog_draft& draft) {
        const catalog& contents = draft.view();
        check_node_exists(contents, request.node);
        if (contents.nodes.at(request.node).state == node_state::lost) {
            refuse(contents, request.node, request.draining ? "drained" : "put back to work",
                   "its data is lost; remove it");
        }
        if (request.draining) {
            check_can_drain(contents, request.node);
        }
        draft.events.push_back(fmt::format("drain of {} {}", node_name(contents, request.node),
                                           request.draining ? "begins" : "is called off"));
        draft.edit().nodes.at(request.node).state =
            request.draining ? node_state::draining : node_state::active;
    });
}

job<> serve(coordination& shared, const admin::remove_node& request) {
    return shared.commit([&](catalog_draft& draft) {
        const catalog& contents = draft.view();
        const node_id node = request.node;
        check_node_exists(contents, node);
        shared.nodes.refresh(contents);
        const node_standing& standing = shared.nodes.of(node);

        replica_rules rules(shared.nodes, shared.keeper.regions());
        std::vector<region_descriptor> changed;
        if (standing.in_touch && standing.state != node_state::draining) {
            refuse(contents, node, "removed", "it is at work; drain or stop it first");
        }
        for_each_table(contents, [&](const table_entry& table) {
            for (const region_descriptor& region : table.regions) {
                if (region.replica_on(node) == nullptr) {
                    continue;
                }
                if (standing.in_touch) {
                    refuse(contents, node, "removed", "it still has copies; let the drain finish");
                }
                if (!draft.find(region.id)) {
                    throw error(error_code::busy, "a region of the node is changing; try again");
                }
                changed.push_back(without(contents, rules, table, region, node));
            }
        });
        if (node == contents.coordinator) {
            throw error(error_code::unavailable,
                        "the node is still the coordinator, and is handing that over; try again");
        }

        draft.events.push_back(fmt::format("removal of {}", node_name(contents, node)));
        for (region_descriptor& region : changed) {
            draft.replace(std::move(region));
        }
        draft.edit().nodes.erase(node);
    });
}

job<cluster_status> read_status(coordination& shared) {
    cluster_status status{shared.keeper.current()};
    for (const auto& [id, entry] : status.catalog->nodes) {
        status.nodes.push_back({.id = id, .reachable = false});
    }
    if (status.nodes.empty()) {
        status.nodes.push_back({.reachable = false});
    }
    node_calls calls(shared);
    for (const node_status& node : status.nodes) {
        calls.send(node.id, node_call::read_status{});
    }
    co_await calls.wait(3s);
    for (std::size_t index = 0; index < status.nodes.size(); ++index) {
        if (calls[index].ok()) {
            const node_id id = status.nodes[index].id;
            status.nodes[index] = std::move(calls.value<node_status>(index));
            status.nodes[index].id = id;
        }
    }
    co_return status;
}

} // namespace troupe
