// The coordinator as a state machine: events come in as calls, and effects go out to the cluster.
// It has no thread or clock.
#pragma once

#include <memory>

#include "actors/coordinator/catalog_store.hpp"
#include "actors/coordinator/cluster_access.hpp"
#include "actors/coordinator/coordinator_port.hpp"
#include "actors/coordinator/coordinator_settings.hpp"

namespace troupe {

/// `stored` is what the store holds, and has been published. In a cluster it names this node as
/// coordinator, and lists no changes. A reply may run within the call that took it.
std::unique_ptr<coordinator_port> make_coordinator(cluster_access& cluster, catalog_store& store,
                                                   catalog_ptr stored,
                                                   coordinator_settings settings);

/// Makes the node the coordinator, which ends the changes that the last one had listed.
void take_over(catalog& contents, node_id node);

} // namespace troupe
