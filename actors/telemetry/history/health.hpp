// Which regions cannot serve, and which have too few copies.
#pragma once

#include <cstdint>
#include <vector>

#include "actors/telemetry/history/cluster_picture.hpp"

namespace troupe::telemetry {

struct region_health {
    bool unavailable = false;
    std::size_t copies = 0; ///< In sync, on nodes that answer.
    /// The table's COPIES, or the number of nodes if that is less.
    std::size_t copies_wanted = 0;

    bool under_replicated() const {
        return copies < copies_wanted;
    }
};

struct health_counts {
    std::uint64_t regions = 0;
    std::uint64_t unavailable = 0;
    std::uint64_t under_replicated = 0;
};

/// Judges by the catalog and the heartbeats, and by what statuses the picture has.
class health_judge {
public:
    health_judge(const cluster_view& view, const cluster_picture& picture);

    region_health of(const table_entry& table, const region_descriptor& region) const;
    health_counts of(const table_entry& table) const;
    health_counts of_all() const;

private:
    const cluster_view& view_;
    const cluster_picture& picture_;
    std::size_t holders_;
};

/// Its replicas, or the single node's.
const std::vector<replica>& copies_of(const region_descriptor& region);

} // namespace troupe::telemetry
