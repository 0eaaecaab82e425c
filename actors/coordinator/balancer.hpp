// The policy that evens out three things over the nodes, in this order: the load on primaries, the
// size of copies, and the number of primaries. No step moves what an earlier one placed, and a move
// must narrow a gap by a good margin, so the balancer comes to rest.
#pragma once

#include <set>

#include "actors/coordinator/coordination.hpp"

namespace troupe {

class balancer {
public:
    explicit balancer(coordination& shared) : shared_(shared) {}

    void review();

    /// Starts what moves it can at once. False if the balancer is switched off.
    bool run_round(bool asked);

private:
    coordination& shared_;
    steady_time next_round_;
    steady_time load_sampled_at_;
    std::set<node_id> overloaded_; ///< When last sampled. A burst moves nothing.
    std::size_t rounds_ = 0;
};

} // namespace troupe
