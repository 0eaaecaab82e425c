// How one node is getting on with sending its changes to a peer.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace troupe::telemetry {

struct peer_progress {
    std::string name;
    std::chrono::milliseconds lag{}; ///< The age of the oldest change that the peer lacks.
    std::uint64_t sent = 0;          ///< Changes, since the node started.
    std::string trouble{};           ///< Why some cannot be sent now.
};

} // namespace troupe::telemetry
