// What a region's primary does in one epoch besides serving: it feeds the backups, decides what has
// committed, keeps track of its leases and proposes changes of the in-sync set.
#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <set>
#include <vector>

#include "actors/region/backup_feed.hpp"

namespace troupe {

/// What must have ended before a new primary serves.
struct earlier_reigns {
    std::set<node_id> primaries;
    std::uint64_t catalog_version = 0; ///< A node that has adopted it has stepped down.
};

class primary_role {
public:
    /// A snapshot's region is `frozen`: it never gets an entry.
    primary_role(region_store& store, region_environment& environment, flusher& flushes,
                 const earlier_reigns& earlier, bool frozen);

    /// The descriptor has a new revision.
    void follow_descriptor();

    void receive(node_id from, const peer::region_message& message);
    void advance();
    void tick();

    /// Has every backup learn the commit mark, and report what it lacks.
    void probe();

    /// Whether it has committed its whole history, and no other node can be serving the region.
    bool may_serve() {
        return !store_.in_cluster() || (store_.committed >= serves_from_ && has_leases());
    }

    /// Those that a write must reach to commit.
    std::vector<node_id> awaited_backups() const;

    /// Whether writes have waited so long to commit that their callers should hear of it.
    bool is_stalled();

    /// The store has rolled back.
    void await_history() {
        serves_from_ = store_.history.last().sequence;
    }

    const std::optional<in_sync_proposal>& proposal() const {
        return proposal_;
    }

private:
    struct lease_granted {
        const node_contact* holder = nullptr;
        steady_time until;
    };

    bool earlier_leases_have_ended();
    bool has_leases();
    bool may_lead_next(const backup_feed& feed) const;
    void commit();
    void trim();
    void consider_in_sync_set();
    bool belongs_in_sync(backup_feed& feed);

    region_store& store_;
    region_environment& environment_;
    flusher& flusher_;

    std::list<backup_feed> feeds_;
    std::uint64_t rounds_ = 0;
    sequence epoch_start_{};
    sequence serves_from_{};
    std::vector<lease_granted> granted_;
    std::uint64_t catalog_version_;

    std::optional<in_sync_proposal> proposal_;
    bool was_refused_ = false; ///< Until the next tick.
    bool notice_is_due_ = false;
    sequence committed_at_tick_{};
    int stalled_ticks_ = 0;
    lifeline waits_;
};

} // namespace troupe
