#include "actors/coordinator/caretaker.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "actors/coordinator/coordinator.hpp"

namespace troupe {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t unsettled_per_review = 256;
constexpr auto longest_move = 15min;

/// A standby that cannot reach the coordinator takes over once the catalog has stood for longer.
constexpr auto pulse_period = 3s;

std::string_view why_it_failed(const node_standing& standing) {
    if (standing.state == node_state::lost) {
        return "whose data is lost";
    }
    return standing.failed ? "which is out of touch" : "which cannot lead with the data it has";
}

} // namespace

void caretaker::report(node_id from, const node_report& report) {
    for (const region_id region : shared_.nodes.set_unfit(from, report.unfit)) {
        shared_.to_examine.insert(region);
    }
    for (const in_sync_proposal& proposal : report.proposals) {
        const std::optional<region_place> place = shared_.keeper.regions().find(proposal.region);
        if (place && place->region().primary() == from && place->region().epoch == proposal.epoch &&
            place->region().revision == proposal.revision) {
            proposals_[proposal.region] = proposal;
            shared_.to_examine.insert(proposal.region);
        }
    }
    tend();
}

void caretaker::review() {
    if (!shared_.keeper.is_single_node()) {
        notice_nodes(shared_.contents());
        has_nodes_to_forget_ = !nodes_to_forget().empty();
    }
    if (std::exchange(version_seen_, shared_.contents().version) != shared_.contents().version) {
        version_seen_at_ = shared_.now();
    }
    for (const region_id region : unsettled_.next_slice(unsettled_per_review)) {
        shared_.to_examine.insert(region);
    }
    tend();
}

void caretaker::notice_nodes(const catalog& contents) {
    shared_.nodes.refresh(contents);
    std::set<node_id> changed = shared_.nodes.take_changed();
    if (std::exchange(zones_, shared_.nodes.zones()) < shared_.nodes.zones()) {
        changed.insert(shared_.nodes.usable().begin(), shared_.nodes.usable().end());
    }
    for (const node_id node : changed) {
        const std::set<region_id>& regions = shared_.keeper.regions().of(node).regions;
        shared_.to_examine.insert(regions.begin(), regions.end());
    }
}

bool caretaker::pulse_is_due() const {
    return shared_.nodes.any_out_of_touch() && version_seen_ == shared_.contents().version &&
           shared_.now() - version_seen_at_ >= pulse_period;
}

/// A node that is draining is about to be removed. Changes under way finish first.
bool caretaker::should_resign() const {
    return shared_.nodes.of(shared_.contents().coordinator).state == node_state::draining &&
           shared_.changes_under_way == 0 && !shared_.nodes.usable().empty();
}

void caretaker::tend() {
    if (shared_.keeper.is_single_node()) {
        shared_.to_examine.clear();
    }
    const bool has_work = !shared_.to_examine.empty() || shared_.keeper.has_abandoned_changes() ||
                          has_nodes_to_forget_ || pulse_is_due() || should_resign();
    if (has_work && shared_.keeper.is_in_office() && !std::exchange(tending_, true)) {
        shared_.jobs.launch(run_round());
    }
}

job<> caretaker::run_round() {
    round decided;
    const catalog_edit edit = [&](catalog_draft& draft) {
        if (!draft.view().nodes.empty()) {
            examine(draft, decided);
        }
    };
    std::optional<error> failure;
    try {
        co_await shared_.keeper.store(edit);
    } catch (const error& refusal) {
        failure = refusal;
    }

    if (failure) {
        shared_.to_examine.merge(decided.regions);
        if (!std::exchange(failing_, true) && shared_.keeper.is_in_office()) {
            shared_.cluster.warn(fmt::format("failover and repair must wait: {}", failure->what()));
        }
        shared_.end_all_moves(*failure);
        co_await pause(shared_.jobs, shared_.cluster, 200ms);
    } else {
        failing_ = failing_ && version_seen_ == shared_.contents().version;
        act_on(decided);
    }
    tending_ = false;
    tend();
}

void caretaker::examine(catalog_draft& draft, round& decided) {
    notice_nodes(draft.view());
    decided.regions.merge(std::exchange(shared_.to_examine, {}));
    decided.hand_overs.clear();
    decided.ended_moves.clear();
    decided.last_move_seen = shared_.moves_started;

    replica_rules rules(shared_.nodes, shared_.keeper.regions());
    std::map<node_id, std::size_t> failovers;
    std::size_t repairs = 0;
    for (const region_id region : decided.regions) {
        const std::optional<region_place> known = shared_.keeper.regions().find(region);
        const node_id primary = known ? known->region().primary() : node_id{};
        const region_ruling outcome = examine(draft, rules, region);
        unsettled_.set(region, !outcome.settled);
        repairs += outcome.repaired ? 1 : 0;
        if (outcome.failed_over) {
            ++failovers[primary];
        }
        if (outcome.hand_over_to) {
            decided.hand_overs[primary].push_back({region, primary, *outcome.hand_over_to});
        }
        if (outcome.move_end) {
            decided.ended_moves.emplace_back(region, *outcome.move_end);
        }
    }

    for (const auto& [node, count] : failovers) {
        draft.events.push_back(fmt::format("failover of {} from {}, {}", regions_counted(count),
                                           node_name(draft.view(), node),
                                           why_it_failed(shared_.nodes.of(node))));
    }
    if (repairs > 0) {
        draft.events.push_back(
            fmt::format("repair: making a copy of {}", regions_counted(repairs)));
    }
    tend_nodes(draft);
}

void caretaker::tend_nodes(catalog_draft& draft) {
    if (should_resign()) {
        take_over(draft.edit(), shared_.nodes.usable().front());
    } else if (pulse_is_due()) {
        draft.edit();
    }
    has_nodes_to_forget_ = false;
    for (const node_id node : nodes_to_forget()) {
        draft.edit().nodes.erase(node);
    }
}

/// A lost node's entry stays only while a region names it.
std::vector<node_id> caretaker::nodes_to_forget() const {
    std::vector<node_id> unused;
    for (const auto& [node, entry] : shared_.contents().nodes) {
        if (entry.state == node_state::lost && shared_.keeper.regions().of(node).regions.empty()) {
            unused.push_back(node);
        }
    }
    return unused;
}

region_ruling caretaker::examine(catalog_draft& draft, replica_rules& rules, region_id region) {
    std::optional<region_place> place = draft.find(region);
    const auto move = shared_.moves.find(region);
    if (!place) {
        // Until the draft is stored, the region may yet stay.
        const bool gone = !shared_.keeper.regions().find(region);
        region_ruling outcome{.settled = gone};
        if (gone) {
            proposals_.erase(region);
            outcome.move_end = error(error_code::region_not_found,
                                     fmt::format("region {} was split, merged or dropped before "
                                                 "its move was done",
                                                 raw(region)));
        }
        return outcome;
    }
    region_descriptor next = place->region();
    const std::shared_ptr<const table_schema> schema = place->table->schema;
    place.reset();

    region_circumstances known{.held =
                                   shared_.held.contains(region) || handing_over_.contains(region)};
    if (const auto found = proposals_.find(region); found != proposals_.end()) {
        if (found->second.epoch == next.epoch && found->second.revision == next.revision) {
            known.proposal = &found->second;
        } else {
            proposals_.erase(found);
        }
    }
    known.move = move == shared_.moves.end() ? nullptr : &move->second;

    const std::uint64_t revision = next.revision;
    region_ruling outcome = rules.advance(next, *schema, known);
    if (known.move != nullptr && !outcome.move_end &&
        shared_.now() - known.move->started > longest_move) {
        outcome.move_end = error(error_code::unavailable,
                                 fmt::format("the new copy of region {} did not catch up; look at "
                                             "its node's log",
                                             raw(region)));
    }
    if (next.revision != revision) {
        draft.replace(std::move(next));
    }
    return outcome;
}

void caretaker::act_on(round& decided) {
    for (const auto& [region, outcome] : decided.ended_moves) {
        const auto move = shared_.moves.find(region);
        if (move != shared_.moves.end() && move->second.number <= decided.last_move_seen) {
            shared_.end_move(region, outcome);
        }
    }
    for (auto& [from, planned] : decided.hand_overs) {
        if (!shared_.stopping && shared_.keeper.is_in_office()) {
            for (const hand_over& each : planned) {
                handing_over_.insert(each.region);
            }
            shared_.jobs.launch(shared_.as_change(carry_out(std::move(planned))));
        }
    }
}

job<> caretaker::carry_out(std::vector<hand_over> planned) {
    listed_change change(shared_);
    bool failed = false;
    try {
        co_await change.run(std::vector<region_id>(), hold_and_promote(change, planned));
    } catch (const error&) {
        failed = true;
    }
    if (failed) {
        // A region that cannot be handed over should not be held again and again.
        co_await pause(shared_.jobs, shared_.cluster, 500ms);
    }
    for (const hand_over& each : planned) {
        handing_over_.erase(each.region);
        shared_.to_examine.insert(each.region);
    }
    tend();
}

job<> caretaker::hold_and_promote(listed_change& change, std::vector<hand_over> planned) {
    const node_id from = planned.front().from;
    std::vector<region_id> regions;
    for (const hand_over& each : planned) {
        const std::optional<region_place> place = shared_.keeper.regions().find(each.region);
        if (place && place->region().primary() == from && !shared_.held.contains(each.region)) {
            regions.push_back(each.region);
        }
    }
    co_await change.hold(regions, 1s);

    // A node with a full disk may never answer a hold. It then loses its regions as by failover.
    const bool leaving = shared_.nodes.of(from).leaving;
    const catalog_edit edit = [&](catalog_draft& draft) {
        const replica_rules rules(shared_.nodes, shared_.keeper.regions());
        shared_.nodes.refresh(draft.view());
        std::size_t unannounced = 0;
        for (const hand_over& each : planned) {
            std::optional<region_place> place = draft.find(each.region);
            const replica* copy = place ? place->region().replica_on(each.to) : nullptr;
            if (copy == nullptr || place->region().primary() != from ||
                !shared_.nodes.is_sound(*copy, each.region) ||
                !(leaving || change.holds(draft, each.region))) {
                continue;
            }
            region_descriptor next = place->region();
            rules.promote(next, *place->table->schema, each.to);
            place.reset();
            draft.replace(std::move(next));
            unannounced += shared_.moves.contains(each.region) ? 0 : 1;
        }
        if (unannounced > 0) {
            draft.events.push_back(fmt::format(
                "move of the lead of {} from {}, which is {}", regions_counted(unannounced),
                node_name(draft.view(), from), leaving ? "stopping or full" : "draining"));
        }
    };
    co_await change.commit(edit);
    if (!leaving) {
        change.check_all_held();
    }
}

} // namespace troupe
