#include "actors/coordinator/replica_rules.hpp"

#include <algorithm>
#include <functional>

#include <fmt/core.h>

namespace troupe {
namespace {

template <class Condition>
std::size_t count_copies(const region_descriptor& region, Condition condition) {
    return std::ranges::count_if(region.replicas, condition);
}

bool has(const std::vector<node_id>& nodes, node_id node) {
    return std::ranges::find(nodes, node) != nodes.end();
}

void enlist(region_descriptor& region, node_id node) {
    region.replicas.push_back({node, false});
    ++region.revision;
}

error move_given_up(const region_descriptor& region, std::string_view reason) {
    return {error_code::unavailable,
            fmt::format("region {} was not moved, since {}; try again", raw(region.id), reason)};
}

} // namespace

void unlist(region_descriptor& region, node_id node) {
    std::erase_if(region.replicas, [&](const replica& copy) { return copy.node == node; });
    ++region.revision;
}

replica_rules::replica_rules(const roster& nodes, const census& regions)
    : nodes_(nodes), urgent_(nodes, regions, placer::purpose::urgent_copies),
      paced_(nodes, regions, placer::purpose::paced_copies) {}

region_ruling replica_rules::advance(region_descriptor& region, const table_schema& schema,
                                     const region_circumstances& known) {
    region_ruling outcome;
    const node_standing& primary = nodes_.of(region.primary());
    const bool unfit = nodes_.is_unfit(region.primary(), region.id);
    if (primary.failed || unfit) {
        if (const std::optional<node_id> successor = choose_successor(region, false)) {
            promote(region, schema, *successor);
            outcome.failed_over = true;
            return outcome;
        }
    }
    if (known.proposal != nullptr) {
        answer(region, schema, *known.proposal);
    }
    if (!primary.in_touch || unfit) {
        if (known.move != nullptr) {
            outcome.move_end = move_given_up(region, "it has no primary at work");
        }
        return outcome;
    }
    if (known.held) {
        return outcome;
    }

    if (known.move != nullptr) {
        pursue(region, schema, *known.move, outcome);
    } else if (replenish(region, schema)) {
        outcome.repaired = true;
    } else {
        trim(region, schema);
        outcome.settled = region.replicas.size() == schema.settings.copies &&
                          !lacks_zones(region) &&
                          std::ranges::all_of(region.replicas, [&](const replica& copy) {
                              return nodes_.of(copy.node).is_usable();
                          });
    }
    if (!primary.is_usable() && !outcome.hand_over_to) {
        outcome.hand_over_to = choose_successor(region, !primary.leaving);
        if (outcome.hand_over_to && nodes_.of(*outcome.hand_over_to).leaving) {
            outcome.hand_over_to.reset();
        }
    }
    return outcome;
}

std::optional<node_id> replica_rules::choose_successor(const region_descriptor& region,
                                                       bool usable_only) {
    std::vector<node_id> usable;
    std::vector<node_id> draining;
    std::vector<node_id> leaving;
    for (const replica& copy : std::span(region.replicas).subspan(1)) {
        const node_standing& standing = nodes_.of(copy.node);
        if (nodes_.is_sound(copy, region.id) && (standing.is_usable() || !usable_only)) {
            std::vector<node_id>& lesser = standing.leaving ? leaving : draining;
            (standing.is_usable() ? usable : lesser).push_back(copy.node);
        }
    }
    for (const std::vector<node_id>* candidates : {&usable, &draining, &leaving}) {
        if (!candidates->empty()) {
            return paced_.choose_primary(*candidates);
        }
    }
    return std::nullopt;
}

void replica_rules::promote(region_descriptor& region, const table_schema& schema,
                            node_id successor) const {
    const node_id former = region.primary();
    const node_standing& standing = nodes_.of(former);
    // Otherwise the new primary would wait for the former one until it had proposed the same.
    if (former != successor &&
        (standing.failed || standing.leaving || nodes_.is_unfit(former, region.id)) &&
        intact_in_sync(region, former) >= fewest_in_sync(schema)) {
        region.replicas.front().in_sync = false;
    }
    const auto chosen = std::ranges::find(region.replicas, successor, &replica::node);
    ensure(chosen != region.replicas.end() && chosen->in_sync, "only an in-sync copy leads");
    std::iter_swap(region.replicas.begin(), chosen);
    region.epoch = troupe::successor(region.epoch);
    ++region.revision;
}

void replica_rules::answer(region_descriptor& region, const table_schema& schema,
                           const in_sync_proposal& proposal) const {
    ++region.revision;
    std::size_t before = 0;
    std::size_t after = 0;
    std::size_t lost_after = 0;
    bool drops_data = false;
    for (const replica& copy : region.replicas) {
        const bool wanted = has(proposal.in_sync, copy.node);
        const bool lost = nodes_.of(copy.node).state == node_state::lost;
        if (wanted && lost && !copy.in_sync) {
            return;
        }
        before += copy.in_sync ? 1 : 0;
        after += wanted ? 1 : 0;
        lost_after += wanted && lost ? 1 : 0;
        drops_data |= copy.in_sync && !wanted && !lost;
    }
    const std::size_t floor = std::min(before, fewest_in_sync(schema));
    if (after == proposal.in_sync.size() && has(proposal.in_sync, region.primary()) &&
        after - (drops_data ? lost_after : 0) >= floor) {
        for (replica& copy : region.replicas) {
            copy.in_sync = has(proposal.in_sync, copy.node);
        }
    }
}

void replica_rules::pursue(region_descriptor& region, const table_schema& schema,
                           const region_move& move, region_ruling& outcome) const {
    std::vector<node_id> needed = move.arriving;
    if (move.leader) {
        needed.push_back(*move.leader);
    }
    if (!std::ranges::all_of(needed, [&](node_id node) { return nodes_.of(node).is_usable(); })) {
        outcome.move_end = move_given_up(region, "a node that it was to go to is out of use");
        return;
    }
    bool ready = true;
    for (const node_id node : needed) {
        if (region.replica_on(node) == nullptr) {
            enlist(region, node);
        }
        ready = ready && nodes_.is_sound(*region.replica_on(node), region.id);
    }
    if (lacks_copies_to_write(region, schema) && nodes_.usable().size() > 1) {
        outcome.move_end = move_given_up(region, "too few of its copies are at work");
        return;
    }
    if (!ready) {
        return;
    }
    if (move.leader && (region.primary() != *move.leader || region.epoch == move.epoch_to_end)) {
        outcome.hand_over_to = move.leader;
        return;
    }
    for (const node_id node : move.departing) {
        if (node != region.primary() && region.replica_on(node) != nullptr &&
            intact_in_sync(region, node) >= fewest_in_sync(schema)) {
            unlist(region, node);
        }
    }
    outcome.move_end = done{};
}

bool replica_rules::replenish(region_descriptor& region, const table_schema& schema) {
    const std::size_t kept = count_copies(
        region, [&](const replica& copy) { return nodes_.of(copy.node).keeps_copies(); });
    const bool all_in_sync = std::ranges::all_of(region.replicas, &replica::in_sync);
    const std::size_t wanted = schema.settings.copies;

    std::optional<node_id> node;
    if (lacks_copies_to_write(region, schema) && region.replicas.size() >= fewest_in_sync(schema)) {
        node = urgent_.choose_for_copy(region);
    } else if (kept < wanted ||
               (region.replicas.size() == wanted && all_in_sync && lacks_zones(region))) {
        node = paced_.choose_for_copy(region);
    }
    if (node) {
        enlist(region, *node);
    }
    return node.has_value();
}

/// Unlists the worst backup, if the region can do without it.
void replica_rules::trim(region_descriptor& region, const table_schema& schema) const {
    if (region.replicas.size() < 2) {
        return;
    }
    const auto badness = [&](const replica& copy) {
        const node_standing& standing = nodes_.of(copy.node);
        const std::size_t in_zone = count_copies(region, [&](const replica& other) {
            const node_standing& neighbour = nodes_.of(other.node);
            return neighbour.keeps_copies() && neighbour.zone == standing.zone;
        });
        return std::tuple(standing.state, standing.gone, !standing.in_touch, standing.leaving,
                          in_zone, !nodes_.is_sound(copy, region.id));
    };
    const replica worst = std::ranges::max(std::span(region.replicas).subspan(1), {}, badness);
    const node_standing& standing = nodes_.of(worst.node);
    const auto others = [&](bool sound_only) {
        return count_copies(region, [&](const replica& copy) {
            const node_standing& other = nodes_.of(copy.node);
            return copy.node != worst.node && other.keeps_copies() &&
                   (!sound_only || (other.is_usable() && nodes_.is_sound(copy, region.id)));
        });
    };

    const std::size_t floor = fewest_in_sync(schema);
    const std::size_t wanted = copies_wanted(schema);
    const bool lost = standing.state == node_state::lost;
    const bool spare =
        worst.in_sync
            ? others(true) >= wanted || (lost && intact_in_sync(region, worst.node) >= floor)
            : others(false) >= wanted || lost ||
                  (standing.failed && count_copies(region, std::mem_fn(&replica::in_sync)) < floor);
    if (spare) {
        unlist(region, worst.node);
    }
}

bool replica_rules::lacks_copies_to_write(const region_descriptor& region,
                                          const table_schema& schema) const {
    return count_copies(region, [&](const replica& copy) {
               const node_standing& standing = nodes_.of(copy.node);
               return !standing.failed && !standing.leaving;
           }) < fewest_in_sync(schema);
}

/// Whether two copies share a zone while a zone that could take one has none.
bool replica_rules::lacks_zones(const region_descriptor& region) const {
    if (nodes_.zones() < 2) {
        return false;
    }
    std::set<std::string_view> zones;
    for (const replica& copy : region.replicas) {
        if (!nodes_.of(copy.node).is_usable()) {
            return false;
        }
        zones.insert(nodes_.of(copy.node).zone);
    }
    return zones.size() < std::min(region.replicas.size(), nodes_.zones());
}

/// A drain may leave fewer nodes than copies.
std::size_t replica_rules::copies_wanted(const table_schema& schema) const {
    return std::clamp<std::size_t>(nodes_.active_nodes(), fewest_in_sync(schema),
                                   schema.settings.copies);
}

std::size_t replica_rules::intact_in_sync(const region_descriptor& region, node_id but) const {
    return count_copies(region, [&](const replica& copy) {
        return copy.node != but && copy.in_sync && !nodes_.is_unfit(copy.node, region.id) &&
               nodes_.of(copy.node).state != node_state::lost;
    });
}

} // namespace troupe
