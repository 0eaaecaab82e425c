// Changes of the cluster, as every node can tell them from its catalog and its heartbeats. So they
// do not depend on the coordinator, and no message announces them.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "protocol/model/catalog.hpp"

namespace troupe::telemetry {

struct event {
    stamp at{};
    std::string kind; ///< One word, such as `split` or `failover`.
    std::string text;
};

/// The cluster as one node sees it at a moment.
struct cluster_view {
    catalog_ptr catalog;
    node_id self{};
    std::set<node_id> silent;
    bool reaches_zookeeper = true;

    /// Of several other nodes none answers, so the fault is likely to be this one's.
    bool is_cut_off() const {
        return silent.size() > 1 && silent.size() + 1 == catalog->nodes.size();
    }
};

/// The address of its native port, or its id if the catalog has lost it.
std::string node_name(const catalog& cluster, node_id node);

/// Regions of a table that share a fate make one event.
std::vector<event> events_between(const cluster_view& before, const cluster_view& after, stamp at);

} // namespace troupe::telemetry
