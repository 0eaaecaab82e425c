#include "actors/coordinator/placer.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace troupe {

std::uint64_t scatter(std::uint64_t number) {
    for (int round = 0; round < 2; ++round) {
        number = (number ^ (number >> 31)) * 0x9e3779b97f4a7c15;
    }
    return number;
}

placer::placer(const roster& nodes, const census& regions, purpose aim)
    : nodes_(nodes), regions_(regions), aim_(aim) {}

void placer::offer(node_id node) {
    const node_tally& tally = regions_.of(node);
    const std::uint64_t given = copies_given_[node];
    if (aim_ == purpose::paced_copies && tally.catching_up + given >= most_catching_up) {
        return;
    }
    const std::uint64_t held = tally.regions.size() + given;
    zones_[nodes_.of(node).zone].open.emplace(aim_ == purpose::empty_regions ? given : 0, held,
                                              scatter(scatter(raw(node)) + held), node);
}

std::optional<node_id> placer::choose_for_copy(const region_descriptor& region) {
    if (zones_.empty()) {
        for (const node_id node : nodes_.usable()) {
            ++zones_[nodes_.of(node).zone].usable;
            offer(node);
        }
    }
    std::vector<const node_standing*> holders;
    holders.reserve(region.replicas.size());
    for (const replica& copy : region.replicas) {
        holders.push_back(&nodes_.of(copy.node));
    }

    // A zone whose nodes are all busy is waited for, rather than passed over for a worse one.
    std::size_t fewest = holders.size() + 1;
    std::optional<rank> best;
    for (const auto& [name, candidates] : zones_) {
        std::size_t kept = 0;
        std::size_t taken = 0;
        for (const node_standing* holder : holders) {
            kept += holder->keeps_copies() && holder->zone == name ? 1 : 0;
            taken += holder->is_usable() && holder->zone == name ? 1 : 0;
        }
        if (taken == candidates.usable || kept > fewest) {
            continue;
        }
        if (std::exchange(fewest, kept) > kept) {
            best.reset();
        }
        const auto first = std::ranges::find_if(candidates.open, [&](const rank& candidate) {
            return region.replica_on(std::get<node_id>(candidate)) == nullptr;
        });
        if (first != candidates.open.end() && (!best || *first < *best)) {
            best = *first;
        }
    }
    if (!best) {
        return std::nullopt;
    }
    const node_id node = std::get<node_id>(*best);
    zones_[nodes_.of(node).zone].open.erase(*best);
    ++copies_given_[node];
    offer(node);
    return node;
}

node_id placer::choose_primary(std::span<const node_id> candidates) {
    const node_id chosen = std::ranges::min(candidates, {}, [&](node_id node) {
        const std::uint64_t given = primaries_given_[node];
        return std::pair(aim_ == purpose::empty_regions ? given : 0,
                         regions_.of(node).primaries + given);
    });
    ++primaries_given_[chosen];
    return chosen;
}

void place_empty_regions(coordination& shared, const catalog& contents, const table_schema& schema,
                         std::span<region_descriptor> regions) {
    if (contents.nodes.empty()) {
        return;
    }
    shared.nodes.refresh(contents);
    const std::size_t usable = shared.nodes.usable().size();
    const std::size_t needed =
        std::clamp<std::size_t>(shared.nodes.active_nodes(), 1, fewest_in_sync(schema));
    if (usable < needed) {
        throw error(
            error_code::unavailable,
            fmt::format("new regions of table {} need {} nodes, and {} can take them; start "
                        "the others, or remove those that are gone for good",
                        quote(schema.name.text()), needed, usable));
    }

    placer places(shared.nodes, shared.keeper.regions(), placer::purpose::empty_regions);
    const std::size_t copies = std::min<std::size_t>(schema.settings.copies, usable);
    for (region_descriptor& region : regions) {
        std::vector<node_id> chosen;
        while (chosen.size() < copies) {
            chosen.push_back(places.choose_for_copy(region).value());
            region.replicas.push_back({chosen.back()});
        }
        const auto primary = std::ranges::find(chosen, places.choose_primary(chosen));
        std::swap(region.replicas.front(), region.replicas[primary - chosen.begin()]);
    }
}

} // namespace troupe
