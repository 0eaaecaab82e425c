// The regions that a catalog names.
#pragma once

#include "protocol/model/catalog.hpp"

namespace troupe {

struct listed_region {
    const table_entry_ptr& table;
    const region_descriptor& descriptor;
    bool of_snapshot = false;

    /// A single node has a copy of every region.
    bool has_copy_on(node_id node) const {
        return descriptor.replicas.empty() || descriptor.replica_on(node) != nullptr;
    }

    bool serves() const {
        return !of_snapshot && table->enabled && descriptor.assigned;
    }
};

template <class Visit>
void for_each_region(const catalog& contents, const Visit& visit) {
    for (const auto& [name, table] : contents.tables) {
        for (const region_descriptor& region : table->regions) {
            visit(listed_region{table, region});
        }
    }
    for (const auto& [name, snapshot] : contents.snapshots) {
        for (const region_descriptor& region : snapshot.table->regions) {
            visit(listed_region{snapshot.table, region, true});
        }
    }
}

} // namespace troupe
