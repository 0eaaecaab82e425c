// Keeps a shipper running for each peer that the catalog lists.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "actors/node/service.hpp"
#include "actors/runtime/event_loop.hpp"
#include "actors/telemetry/history/peer_progress.hpp"

namespace troupe::feed {

/// Made and destroyed off the node's loops, while they run.
class forwarder {
public:
    /// `node` is the service of `loop`. A peer's credentials are in `folder`, under its name.
    forwarder(event_loop& loop, service& node, std::string folder);
    ~forwarder();

    /// From any thread.
    std::vector<telemetry::peer_progress> progress() const;

private:
    class state;
    std::unique_ptr<state> state_;
};

} // namespace troupe::feed
