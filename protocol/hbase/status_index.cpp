#include "protocol/hbase/status_index.hpp"

namespace troupe::hbase {

status_index::status_index(const cluster_status& cluster) {
    for (const node_status& node : cluster.nodes) {
        if (node.reachable) {
            nodes_.emplace(node.id, &node);
        }
        for (const region_status& region : node.regions) {
            copies_.emplace(std::pair(node.id, region.id), &region);
        }
    }
}

const node_status* status_index::live_node(node_id node) const {
    const auto found = nodes_.find(node);
    return found == nodes_.end() ? nullptr : found->second;
}

const region_status* status_index::find(const named_region& region) const {
    const auto found = copies_.find({region.node(), region.descriptor->id});
    return found == copies_.end() ? nullptr : found->second;
}

const region_status& status_index::of(const named_region& region) const {
    static const region_status empty;
    const region_status* found = find(region);
    return found == nullptr ? empty : *found;
}

bool status_index::in_transition(const named_region& region) const {
    const region_status* found = find(region);
    return region.is_open() && !is_system_region(region.descriptor->id) &&
           (found == nullptr || !found->serving);
}

} // namespace troupe::hbase
