// The next step for one region's copies, given the state of the nodes. The rules keep no memory
// between writes of the catalog, so a new coordinator carries on where the last one stopped.
#pragma once

#include <optional>
#include <vector>

#include "actors/coordinator/placer.hpp"

namespace troupe {

/// What is known of a region besides the catalog. The pointers may be null.
struct region_circumstances {
    const in_sync_proposal* proposal = nullptr;
    const region_move* move = nullptr;
    bool held = false; ///< Only failover and proposals may then change it.
};

struct region_ruling {
    bool settled = false; ///< Nothing is to be done until the region or one of its nodes changes.
    bool failed_over = false;
    bool repaired = false;                ///< It was given a new copy, other than by a move.
    std::optional<node_id> hand_over_to;  ///< Takes a hold, so the caller does it.
    std::optional<result<done>> move_end; ///< Set once the move is over.
};

/// Make one for each write of the catalog.
class replica_rules {
public:
    replica_rules(const roster& nodes, const census& regions);

    /// Changes `region` as far as one write may.
    region_ruling advance(region_descriptor& region, const table_schema& schema,
                          const region_circumstances& known);

    /// The best of the sound backups to take over. Nothing if none is sound.
    std::optional<node_id> choose_successor(const region_descriptor& region, bool usable_only);

    /// Starts a new epoch. The node's copy must be in sync.
    void promote(region_descriptor& region, const table_schema& schema, node_id successor) const;

private:
    void answer(region_descriptor& region, const table_schema& schema,
                const in_sync_proposal& proposal) const;
    void pursue(region_descriptor& region, const table_schema& schema, const region_move& move,
                region_ruling& outcome) const;
    bool replenish(region_descriptor& region, const table_schema& schema);
    void trim(region_descriptor& region, const table_schema& schema) const;

    bool lacks_copies_to_write(const region_descriptor& region, const table_schema& schema) const;
    bool lacks_zones(const region_descriptor& region) const;
    std::size_t copies_wanted(const table_schema& schema) const;

    /// In-sync copies, other than that on `but`, whose data is not known to be lost or damaged.
    std::size_t intact_in_sync(const region_descriptor& region, node_id but) const;

    const roster& nodes_;
    placer urgent_;
    placer paced_;
};

void unlist(region_descriptor& region, node_id node);

} // namespace troupe
