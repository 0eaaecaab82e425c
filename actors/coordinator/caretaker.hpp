// Keeps every region's copies as they should be: it applies the replica rules to each region that
// something has happened to, all in one write, and carries out the hand-overs that they ask for.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "actors/coordinator/listed_change.hpp"
#include "actors/coordinator/replica_rules.hpp"
#include "actors/coordinator/rotation.hpp"

namespace troupe {

class caretaker {
public:
    explicit caretaker(coordination& shared) : shared_(shared) {}

    void report(node_id from, const node_report& report);

    /// Looks at the nodes' health, and at a slice of the regions that wait for something.
    void review();

    /// Starts a round if there are regions to examine.
    void tend();

private:
    struct hand_over {
        region_id region{};
        node_id from{};
        node_id to{};
    };

    /// What one write decides. It is acted on only once that is stored.
    struct round {
        std::set<region_id> regions;
        std::map<node_id, std::vector<hand_over>> hand_overs; ///< By the present primary.
        std::vector<std::pair<region_id, result<done>>> ended_moves;
        std::uint64_t last_move_seen = 0;
    };

    void notice_nodes(const catalog& contents);
    bool pulse_is_due() const;
    std::vector<node_id> nodes_to_forget() const;
    bool should_resign() const;
    job<> run_round();
    void examine(catalog_draft& draft, round& decided);
    region_ruling examine(catalog_draft& draft, replica_rules& rules, region_id region);
    void tend_nodes(catalog_draft& draft);
    void act_on(round& decided);

    job<> carry_out(std::vector<hand_over> planned);
    job<> hold_and_promote(listed_change& change, std::vector<hand_over> planned);

    coordination& shared_;
    std::map<region_id, in_sync_proposal> proposals_;
    rotation unsettled_;
    std::set<region_id> handing_over_;
    std::size_t zones_ = 0;
    bool tending_ = false;
    bool has_nodes_to_forget_ = false;
    bool failing_ = false; ///< The last round could not be stored.
    std::uint64_t version_seen_ = 0;
    steady_time version_seen_at_;
};

} // namespace troupe
