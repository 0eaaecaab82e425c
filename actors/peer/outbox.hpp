// The peer actors of a runtime's first loop, one for each node. Used on that loop.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "actors/peer/peer_actor.hpp"

namespace troupe::peer {

class outbox {
public:
    outbox(runtime& loops, std::shared_ptr<switchboard> board)
        : loops_(loops), board_(std::move(board)) {}

    /// Returns the nodes that are left out or have restarted, whose connections it has dropped.
    std::vector<node_id> set_nodes(const std::map<node_id, node_entry>& nodes);

    void send(node_id to, std::uint64_t catalog_version, message sent);
    void send_to_others(const message& sent);

    /// Drops the connections to the node, and all that waits in them.
    void hang_up(node_id node);

    /// Ends the actors, whose connections send what they hold.
    void close();

private:
    struct known_node {
        node_entry entry;
        caf::actor actor;
    };

    runtime& loops_;
    std::shared_ptr<switchboard> board_;
    std::map<node_id, known_node> nodes_;
};

} // namespace troupe::peer
