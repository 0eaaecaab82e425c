// A cluster's status, by node and by the regions that HBase's clients are shown.
#pragma once

#include <map>
#include <utility>

#include "protocol/hbase/directory.hpp"
#include "protocol/model/admin.hpp"

namespace troupe::hbase {

/// Refers into the status.
class status_index {
public:
    explicit status_index(const cluster_status& cluster);

    /// Null if it is out of reach.
    const node_status* live_node(node_id node) const;

    /// That of the copy on its server. Null if there is none, as for a system table's region.
    const region_status* find(const named_region& region) const;

    /// The same, but empty if there is none.
    const region_status& of(const named_region& region) const;

    /// Whether it should serve, and does not.
    bool in_transition(const named_region& region) const;

private:
    std::map<node_id, const node_status*> nodes_;
    std::map<std::pair<node_id, region_id>, const region_status*> copies_;
};

} // namespace troupe::hbase
