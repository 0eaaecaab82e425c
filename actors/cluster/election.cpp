#include "actors/cluster/election.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace troupe {

using namespace std::chrono_literals;

namespace {

/// For a coordinator that others may reach, though this node does not.
constexpr std::chrono::seconds benefit_of_doubt = 10s;

} // namespace

void election::tick(const catalog& known) {
    const steady_time now = environment_.steady_clock();
    cut_off_since_ =
        beats_.hears_most() ? std::nullopt : std::optional(cut_off_since_.value_or(now));
    const bool is_behind = std::exchange(heard_of_at_tick_, newest_heard_of_) > known.version;
    verdict must_go = judge_coordinator(known, now);
    if (must_go) {
        // This node may have been removed or replaced, and not have heard.
        must_go = [must_go, self = self_,
                   started = known.nodes.at(self_).started](const catalog& stored) {
            const auto entry = stored.nodes.find(self);
            return entry != stored.nodes.end() && entry->second.started == started &&
                   entry->second.state != node_state::lost && must_go(stored);
        };
    }
    const auto between_visits = missing_since_ || cut_off_since_ ? 500ms : 5000ms;
    if (must_go || is_behind || now >= last_visit_ + between_visits) {
        visit_store(known, std::move(must_go));
    }
}

/// A coordinator that this node has never reached may be reached by the others. If each of two
/// nodes that are cut off from each other deposed the other, they would never stop. But it may as
/// well have been cut off from all as it took over, so a node that it did not depose tries once.
election::verdict election::judge_coordinator(const catalog& known, steady_time now) {
    if (std::exchange(epoch_, known.coordinator_epoch) != known.coordinator_epoch) {
        was_in_touch_ = false;
        missing_since_.reset();
    }
    const node_health health = beats_.health(known.coordinator);
    was_in_touch_ |= health.in_touch;
    if (health.in_touch) {
        reached_itself_last_ = known.coordinator == self_;
    }
    if (known.coordinator == self_ || (health.in_touch && !health.leaving)) {
        missing_since_.reset();
        return nullptr;
    }
    if (std::exchange(writes_, known.coordinator_writes) != writes_ || !missing_since_) {
        last_sign_of_life_ = now;
    }
    missing_since_ = missing_since_.value_or(now);
    if (beats_.health(self_).leaving) {
        return nullptr;
    }
    const auto turn = 200ms * std::ranges::count_if(known.nodes, [&](const auto& node) {
                          const node_health other = beats_.health(node.first);
                          return node.first < self_ && other.in_touch && !other.leaving;
                      });
    const auto patience = was_in_touch_ ? 0s : benefit_of_doubt;
    if ((was_in_touch_ || !reached_itself_last_) && !cut_off_since_ &&
        now >= *missing_since_ + patience + turn) {
        return
            [epoch = epoch_](const catalog& stored) { return stored.coordinator_epoch == epoch; };
    }
    if (now >= last_sign_of_life_ + benefit_of_doubt + turn) {
        return [epoch = epoch_, writes = writes_](const catalog& stored) {
            return stored.coordinator_epoch == epoch && stored.coordinator_writes == writes;
        };
    }
    return nullptr;
}

void election::visit_store(const catalog& known, verdict must_go) {
    if (std::exchange(visiting_, true)) {
        return;
    }
    const auto found = std::make_shared<catalog_ptr>();
    const auto visit = [&store = store_, found, must_go = std::move(must_go), self = self_,
                        cluster = known.cluster_id] {
        catalog_ptr stored = store.load();
        if (!stored || stored->cluster_id != cluster) {
            throw error(error_code::data_damaged,
                        "ZooKeeper has lost it; restore ZooKeeper's data");
        }
        *found = std::move(stored);
        if (must_go && must_go(**found)) {
            auto next = std::make_shared<catalog>(**found);
            ++next->version;
            take_over(*next, self);
            store.compare_and_set(*found, next);
            *found = std::move(next);
        }
    };
    environment_.run_blocking(visit, [this, found](const result<done>& outcome) {
        visiting_ = false;
        last_visit_ = environment_.steady_clock();
        const bool failed = !outcome.ok() && outcome.error().code() != error_code::busy;
        if (!std::exchange(store_failed_, failed) && failed) {
            environment_.warn(
                fmt::format("the catalog is out of reach: {}", outcome.error().what()));
        }
        if (*found) {
            last_read_ = environment_.steady_clock();
            learn_(*found);
        }
    });
}

/// A coordinator may have been deposed, which only the store can tell it.
bool election::is_cut_off(const catalog& known) const {
    return !beats_.hears_most() &&
           (known.coordinator == self_ ? environment_.steady_clock() >= last_read_ + 1s
                                       : !beats_.health(known.coordinator).in_touch);
}

bool election::may_judge_nodes() const {
    return beats_.hears_most() ||
           (cut_off_since_ && environment_.steady_clock() - *cut_off_since_ >= 3s);
}

} // namespace troupe
