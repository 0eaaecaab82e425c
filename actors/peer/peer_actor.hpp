// The actor that carries a node's packets to one other node, on a connection for each lane.
#pragma once

#include <cstdint>
#include <memory>

#include <caf/actor.hpp>

#include "actors/peer/peer_network.hpp"
#include "actors/runtime/local_message.hpp"

namespace troupe::peer {

/// What the parts of a peer network share, on one loop. Once the network has gone, its
/// callbacks do nothing.
struct switchboard {
    peer_network_options options;
    std::uint64_t connections_made = 0;
};

struct send_packet {
    TROUPE_LOCAL_MESSAGE;
    std::uint64_t catalog_version = 0;
    peer::message message;
};

/// Drops the connections and all that waits in them.
struct hang_up {
    TROUPE_LOCAL_MESSAGE;
};

/// For one incarnation of the node. When the actor ends, its connections send what they hold.
caf::actor spawn_peer_actor(runtime& loops, std::shared_ptr<switchboard> board, node_id id,
                            const node_entry& node);

} // namespace troupe::peer
