// A whole node, less its ports: storage, event loops, region actors and the coordinator.
#pragma once

#include <memory>

#include "actors/node/node_settings.hpp"
#include "actors/node/service.hpp"
#include "actors/runtime/runtime.hpp"
#include "persistence/files/file_system.hpp"

namespace troupe {

namespace telemetry {
class node_probe;
}

class node {
public:
    /// Recovers from the files, which must outlive it, and returns once its regions have opened.
    /// Throws `error` if they are damaged, or are not this cluster's.
    node(file_system& files, node_settings settings);

    /// Lets changes of the catalog finish and writes out the log. Close listeners first.
    ~node();

    /// In a cluster, hands its duties to other nodes, as far as they can take them, while it goes
    /// on serving. Call it before the listeners close. It takes a few seconds at most.
    void leave();

    /// For this node alone, until it restarts or the cluster's switch changes. From any thread.
    /// Returns the state before.
    bool switch_compactions(bool on);

    runtime& loops();

    telemetry::node_probe& probe();

    /// The newest. From any thread.
    catalog_ptr catalog() const;

    /// To be used on that loop.
    service& service_of(const event_loop& loop);

private:
    struct parts;
    std::unique_ptr<parts> parts_;
};

} // namespace troupe
