#include "actors/region/primary_role.hpp"

#include <algorithm>
#include <tuple>

namespace troupe {

using namespace std::chrono_literals;

primary_role::primary_role(region_store& store, region_environment& environment, flusher& flushes,
                           const earlier_reigns& earlier, bool frozen)
    : store_(store), environment_(environment), flusher_(flushes),
      catalog_version_(earlier.catalog_version) {
    if (!store.in_cluster()) {
        return;
    }
    for (const node_id node : earlier.primaries) {
        const node_contact& holder = store.resources.contacts.of(node);
        granted_.push_back({&holder, holder.granted_until});
    }
    if (!frozen) {
        store.append(store.next_entry(log_entry_kind::epoch_start), environment);
    }
    epoch_start_ = serves_from_ = store.history.last().sequence;
    follow_descriptor();
}

void primary_role::follow_descriptor() {
    const region_descriptor& region = store_.descriptor;
    std::erase_if(feeds_, [&](const backup_feed& feed) { return !region.replica_on(feed.node); });
    for (const replica& copy : region.replicas) {
        const auto feed = std::ranges::find(feeds_, copy.node, &backup_feed::node);
        if (feed != feeds_.end()) {
            was_refused_ |= proposal_ &&
                            copy.in_sync != (std::ranges::count(proposal_->in_sync, copy.node) > 0);
            feed->in_sync = copy.in_sync;
            feed->joining = false;
            if (!copy.in_sync) {
                feed->doubt();
            }
        } else if (copy.node != store_.resources.self) {
            feeds_.emplace_back(store_, environment_, flusher_, rounds_, copy);
        }
    }
    proposal_.reset();
}

void primary_role::receive(node_id from, const peer::region_message& message) {
    if (const auto feed = std::ranges::find(feeds_, from, &backup_feed::node);
        feed != feeds_.end()) {
        feed->receive(message);
    }
}

/// The catalog may already hold the proposed set.
bool primary_role::may_lead_next(const backup_feed& feed) const {
    return feed.in_sync || (proposal_ && std::ranges::count(proposal_->in_sync, feed.node) > 0);
}

bool primary_role::earlier_leases_have_ended() {
    const steady_time now = environment_.steady_clock();
    std::erase_if(granted_, [&](const lease_granted& lease) {
        return now >= lease.until || lease.holder->adopted >= catalog_version_;
    });
    return granted_.empty() && now >= store_.resources.leads_from;
}

bool primary_role::has_leases() {
    const steady_time now = environment_.steady_clock();
    return earlier_leases_have_ended() && std::ranges::all_of(feeds_, [&](const backup_feed& feed) {
               return !may_lead_next(feed) || now < feed.contact.lease_until.load();
           });
}

void primary_role::advance() {
    if (!store_.in_cluster()) {
        store_.commit_through(store_.history.durable());
        return;
    }
    consider_in_sync_set();
    commit();
    for (backup_feed& feed : feeds_) {
        feed.advance();
    }
    trim();
    // While writes come, the commit mark travels with them.
    if (!notice_is_due_ && std::ranges::any_of(feeds_, &backup_feed::lacks_commit_mark)) {
        notice_is_due_ = true;
        environment_.after(10ms, waits_.guard([this] {
            notice_is_due_ = false;
            for (backup_feed& feed : feeds_) {
                if (feed.lacks_commit_mark()) {
                    feed.probe();
                }
            }
        }));
    }
}

std::vector<node_id> primary_role::awaited_backups() const {
    std::vector<node_id> awaited;
    for (const backup_feed& feed : feeds_) {
        if (feed.joining || may_lead_next(feed)) {
            awaited.push_back(feed.node);
        }
    }
    return awaited;
}

void primary_role::commit() {
    sequence durable = store_.history.durable();
    for (const backup_feed& feed : feeds_) {
        if (feed.joining || may_lead_next(feed)) {
            durable = std::min(durable, feed.acknowledged());
        }
    }
    store_.commit_through(durable);
}

/// When room is short, a backup that is out of touch loses its claim first.
void primary_role::trim() {
    const std::size_t used = store_.resources.history_bytes;
    const std::size_t limit = store_.resources.history_limit;
    sequence needless = store_.committed;
    for (const backup_feed& feed : feeds_) {
        if (used < (feed.contact.in_touch ? limit : limit / 2)) {
            needless = std::min(needless, feed.needs_after());
        }
    }
    store_.history.trim_through(needless);
}

bool primary_role::belongs_in_sync(backup_feed& feed) {
    if (feed.in_sync || !feed.keeps_up()) {
        feed.joining = false;
        return feed.keeps_up();
    }
    feed.joining |= feed.is_close_behind();
    // It has granted the earlier primaries nothing, and so would not wait for their leases.
    return feed.joining && feed.acknowledged() >= std::max(store_.committed, epoch_start_) &&
           earlier_leases_have_ended();
}

void primary_role::consider_in_sync_set() {
    bool differs = false;
    for (backup_feed& feed : feeds_) {
        differs |= belongs_in_sync(feed) != feed.in_sync;
    }
    if (!differs || proposal_ || was_refused_) {
        return;
    }
    std::vector<node_id> wanted{store_.resources.self};
    std::vector<const backup_feed*> failing;
    differs = false;
    for (backup_feed& feed : feeds_) {
        if (belongs_in_sync(feed)) {
            wanted.push_back(feed.node);
            differs |= !feed.in_sync;
        } else if (feed.in_sync) {
            failing.push_back(&feed);
        }
    }
    std::ranges::sort(failing, {}, [](const backup_feed* feed) {
        return std::tuple(feed->contact.in_touch.load(), feed->acknowledged(), feed->node);
    });
    for (; !failing.empty() && wanted.size() < fewest_in_sync(store_.schema());
         failing.pop_back()) {
        wanted.push_back(failing.back()->node);
    }
    if (differs || !failing.empty()) {
        const region_descriptor& region = store_.descriptor;
        proposal_ = {region.id, region.epoch, region.revision, std::move(wanted)};
    }
}

void primary_role::probe() {
    for (backup_feed& feed : feeds_) {
        feed.probe();
    }
}

void primary_role::tick() {
    was_refused_ = false;
    const bool progress = std::exchange(committed_at_tick_, store_.committed) != store_.committed;
    stalled_ticks_ = progress || store_.committed == store_.applied ? 0 : stalled_ticks_ + 1;
    for (backup_feed& feed : feeds_) {
        feed.tick();
    }
}

bool primary_role::is_stalled() {
    constexpr int patience = 8;
    constexpr int patience_without_leases = 3;
    return store_.in_cluster() &&
           stalled_ticks_ >= (has_leases() ? patience : patience_without_leases);
}

} // namespace troupe
