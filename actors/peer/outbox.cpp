#include "actors/peer/outbox.hpp"

#include <utility>

#include "actors/runtime/loop_actor.hpp"

namespace troupe::peer {

namespace {

bool same_process(const node_entry& left, const node_entry& right) {
    return left.started == right.started && left.host == right.host &&
           left.port_offset == right.port_offset;
}

} // namespace

std::vector<node_id> outbox::set_nodes(const std::map<node_id, node_entry>& nodes) {
    std::vector<node_id> gone;
    std::erase_if(nodes_, [&](const auto& known) {
        const auto& [id, node] = known;
        const auto listed = nodes.find(id);
        if (listed != nodes.end() && same_process(listed->second, node.entry)) {
            return false;
        }
        tell(node.actor, peer::hang_up{});
        end_actor(node.actor);
        gone.push_back(id);
        return true;
    });
    for (const auto& [id, entry] : nodes) {
        if (!nodes_.contains(id)) {
            nodes_[id] = {entry, spawn_peer_actor(loops_, board_, id, entry)};
        }
    }
    return gone;
}

void outbox::send(node_id to, std::uint64_t catalog_version, message sent) {
    if (const auto found = nodes_.find(to); found != nodes_.end()) {
        tell(found->second.actor, send_packet{catalog_version, std::move(sent)});
    } else {
        loops_.loop(0).after_io([board = board_, to] { board->options.link_broke(to); });
    }
}

void outbox::send_to_others(const message& sent) {
    for (const auto& [id, node] : nodes_) {
        if (id != board_->options.self) {
            send(id, 0, sent);
        }
    }
}

void outbox::hang_up(node_id node) {
    if (const auto found = nodes_.find(node); found != nodes_.end()) {
        tell(found->second.actor, peer::hang_up{});
    }
}

void outbox::close() {
    for (const auto& [id, node] : std::exchange(nodes_, {})) {
        end_actor(node.actor);
    }
}

} // namespace troupe::peer
