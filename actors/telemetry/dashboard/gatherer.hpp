// Keeps the picture of the cluster fresh while somebody looks at it. It asks each node directly,
// never the coordinator, and waits for none beyond a moment.
#pragma once

#include <chrono>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "actors/telemetry/history/cluster_picture.hpp"
#include "actors/telemetry/node_probe.hpp"

namespace troupe::telemetry {

/// Used on its home loop, and destroyed only once that has stopped.
class gatherer {
public:
    /// `view` is read whenever a round starts.
    gatherer(node_probe& node, std::shared_ptr<event_loop> home, const cluster_view& view)
        : node_(node), home_(std::move(home)), view_(view) {}

    /// Runs `work` at once if the picture is under a second old, and otherwise after a round.
    void when_fresh(task work);

    /// Every second or so.
    void tidy();

    /// Drops the work that waits.
    void abandon();

    const cluster_picture& picture() const {
        return picture_;
    }

    /// When the last round began.
    stamp gathered_at() const {
        return gathered_at_;
    }

private:
    /// A node, and the index of a `node_request`. Each is asked once at a time.
    using call_key = std::pair<node_id, std::size_t>;

    void start_round();
    void ask(node_id node, node_request request);
    void receive(call_key call, result<node_reply> reply);
    void end_round();

    node_probe& node_;
    std::shared_ptr<event_loop> home_;
    const cluster_view& view_;
    cluster_picture picture_;

    std::set<call_key> unanswered_;
    std::set<call_key> awaited_; ///< By the present round.
    std::vector<task> waiting_;  ///< Not empty during a round.
    std::uint64_t round_ = 0;
    std::chrono::steady_clock::time_point round_started_;
    stamp gathered_at_{};
};

} // namespace troupe::telemetry
