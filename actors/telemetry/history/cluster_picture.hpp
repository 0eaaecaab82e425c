// The whole cluster, put together from what its nodes have told this one. Their steps are merged
// as they arrive, so there is one history however many nodes there are.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>

#include <absl/container/flat_hash_map.h>

#include "actors/telemetry/history/report.hpp"
#include "protocol/model/admin.hpp"

namespace troupe::telemetry {

struct copy_picture {
    region_status status; ///< Without its files.
    // Known from the second status on.
    std::optional<double> reads_per_second;
    std::optional<double> writes_per_second;
};

struct node_picture {
    stamp started{};
    question next{};
    telemetry::notices notices;
    std::vector<peer_progress> peers;

    std::optional<node_status> status; ///< Without its regions.
    std::chrono::steady_clock::time_point status_time;
    absl::flat_hash_map<region_id, copy_picture> copies;
};

struct cluster_picture {
    void take(node_id from, report told);
    void take(node_id from, node_status status, std::chrono::steady_clock::time_point now);

    /// Drops the nodes that are gone, and the status of those that are silent.
    void follow(const cluster_view& view);

    /// Frees all that grows with the number of regions.
    void forget_statuses();

    /// Null if the node has not told of it.
    const copy_picture* copy(node_id node, region_id region) const;

    history merged;
    std::map<node_id, node_picture> nodes;
};

/// Each of the catalog's, or the single node.
std::vector<node_id> members(const cluster_view& view);

} // namespace troupe::telemetry
