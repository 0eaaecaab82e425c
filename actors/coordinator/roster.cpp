#include "actors/coordinator/roster.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/core.h>

namespace troupe {
namespace {

/// Long enough for a restart, which is far cheaper than copying all that the node holds.
constexpr std::chrono::seconds absence_allowed{60};

constexpr std::uint16_t native_port = 7710;

} // namespace

void roster::refresh(const catalog& contents) {
    const steady_time now = cluster_.steady_clock();
    const bool may_judge = cluster_.may_judge_nodes();
    bool changed = std::erase_if(members_, [&](const auto& known) {
                       return !contents.nodes.contains(known.first);
                   }) > 0;

    for (const auto& [id, entry] : contents.nodes) {
        member& known = members_[id];
        node_standing standing{.zone = entry.zone};
        if (entry.state != node_state::lost) {
            const node_health health = cluster_.health(id);
            standing.state = entry.state;
            standing.in_touch = health.in_touch;
            standing.leaving = health.in_touch && health.leaving;
            standing.failed = !health.in_touch && may_judge;
            known.leaving_since =
                standing.leaving ? std::optional(known.leaving_since.value_or(now)) : std::nullopt;
            standing.gone = (standing.failed && health.silent_for >= absence_allowed) ||
                            now - known.leaving_since.value_or(now) >= absence_allowed;
        }
        if (standing != known.standing) {
            known.standing = std::move(standing);
            changed_.insert(id);
            changed = true;
        }
    }
    if (changed) {
        changed_at_ = now;
        summarise();
    }
}

void roster::summarise() {
    usable_.clear();
    active_nodes_ = 0;
    any_out_of_touch_ = false;
    std::set<std::string_view> zones;
    for (const auto& [id, known] : members_) {
        const node_standing& standing = known.standing;
        if (standing.is_usable()) {
            usable_.push_back(id);
            zones.insert(standing.zone);
        }
        active_nodes_ += standing.state == node_state::active ? 1 : 0;
        any_out_of_touch_ |= !standing.in_touch && standing.state != node_state::lost;
    }
    zones_ = zones.size();
}

std::vector<region_id> roster::set_unfit(node_id node, std::vector<region_id> regions) {
    std::vector<region_id> changed;
    if (const auto found = members_.find(node); found != members_.end()) {
        std::ranges::sort(regions);
        std::ranges::set_symmetric_difference(found->second.unfit, regions,
                                              std::back_inserter(changed));
        found->second.unfit = std::move(regions);
    }
    return changed;
}

std::set<node_id> roster::take_changed() {
    return std::exchange(changed_, {});
}

const node_standing& roster::of(node_id node) const {
    static const node_standing unknown;
    const auto found = members_.find(node);
    return found == members_.end() ? unknown : found->second.standing;
}

bool roster::is_unfit(node_id node, region_id region) const {
    const auto found = members_.find(node);
    return found != members_.end() && std::ranges::binary_search(found->second.unfit, region);
}

bool roster::is_sound(const replica& copy, region_id region) const {
    return copy.in_sync && of(copy.node).in_touch && !is_unfit(copy.node, region);
}

std::string node_name(const catalog& contents, node_id node) {
    if (contents.nodes.empty()) {
        return "this node";
    }
    const auto found = contents.nodes.find(node);
    return found == contents.nodes.end() ? fmt::format("node {:016x}", raw(node))
                                         : found->second.address(native_port);
}

} // namespace troupe
