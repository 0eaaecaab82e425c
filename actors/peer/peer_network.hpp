// A node's connections to the other nodes of its cluster: an actor for each peer, on the first
// loop.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "protocol/model/peer.hpp"

namespace troupe {

class runtime;
class tls_context;

inline constexpr std::uint16_t peer_port = 7711;

struct peer_network_options {
    std::string address; ///< To listen on.
    std::uint16_t port = peer_port;
    std::string cluster_id;
    node_id self{};
    stamp started{};
    request_limits limits;
    std::shared_ptr<tls_context> tls{}; ///< Null for plain text.

    // Both run on the first loop.
    std::function<void(peer::packet)> receive;
    /// A connection to or from the node has ended or failed, so packets may have been lost.
    std::function<void(node_id)> link_broke;
};

/// Made and destroyed off the loops, while they run. Nothing is received afterwards.
class peer_network {
public:
    /// Throws `error` (unavailable) if the port is busy.
    peer_network(runtime& loops, peer_network_options options);
    ~peer_network();

    /// On the first loop: where each node is. Connections to a node that is left out, or that has
    /// restarted, are closed.
    void set_nodes(const std::map<node_id, node_entry>& nodes);

    /// On the first loop. Connects if need be. What cannot be sent is dropped, and reported by
    /// `link_broke`.
    void send(node_id to, std::uint64_t catalog_version, peer::message message);

    /// On the first loop: drops the connections with a node that has been silent, and what waits
    /// in them, so that the next packet tries afresh rather than wait for TCP to back off.
    void reconnect(node_id node);

private:
    struct state;
    std::unique_ptr<state> state_;
};

} // namespace troupe
