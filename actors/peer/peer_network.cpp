#include "actors/peer/peer_network.hpp"

#include <optional>

#include "actors/peer/peer_actor.hpp"
#include "actors/peer/reception.hpp"
#include "actors/runtime/listener.hpp"
#include "actors/runtime/loop_actor.hpp"

namespace troupe {

namespace {

struct known_node {
    node_entry entry;
    caf::actor actor;
};

bool same_process(const node_entry& left, const node_entry& right) {
    return left.started == right.started && left.host == right.host &&
           left.port_offset == right.port_offset;
}

} // namespace

struct peer_network::state {
    runtime& loops;
    std::shared_ptr<peer::switchboard> board;
    std::shared_ptr<peer::reception> reception;
    std::map<node_id, known_node> nodes;
    std::uint64_t catalog_version = 0; ///< Of the latest packet.
    std::optional<listener> port;

    void send(node_id to, peer::message message) {
        if (const auto found = nodes.find(to); found != nodes.end()) {
            tell(found->second.actor, peer::send_packet{catalog_version, std::move(message)});
        } else {
            loops.loop(0).after_io([board = board, to] { board->options.link_broke(to); });
        }
    }
};

peer_network::peer_network(runtime& loops, peer_network_options options)
    : state_(new state{
          loops, std::make_shared<peer::switchboard>(peer::switchboard{std::move(options)})}) {
    state_->reception = std::make_shared<peer::reception>(
        state_->board, [parts = state_.get()](node_id to, peer::answer told) {
            parts->send(to, std::move(told));
        });
    const peer_network_options& chosen = state_->board->options;
    state_->port.emplace(
        loops,
        listener_options{.address = chosen.address, .port = chosen.port, .first_loop_only = true},
        [reception = state_->reception](connection_ptr link) {
            return reception->accept(std::move(link));
        });
}

peer_network::~peer_network() {
    run_and_wait(state_->loops.loop(0), [this] {
        state_->board->options.receive = [](const peer::packet&) {};
        state_->board->options.link_broke = [](node_id) {};
    });
    state_->port.reset();
    run_and_wait(state_->loops.loop(0), [this] {
        for (const auto& [id, node] : std::exchange(state_->nodes, {})) {
            end_actor(node.actor);
        }
    });
}

void peer_network::set_nodes(const std::map<node_id, node_entry>& nodes) {
    std::erase_if(state_->nodes, [&](const auto& known) {
        const auto& [id, node] = known;
        const auto listed = nodes.find(id);
        if (listed != nodes.end() && same_process(listed->second, node.entry)) {
            return false;
        }
        tell(node.actor, peer::hang_up{});
        end_actor(node.actor);
        state_->reception->hang_up(id,
                                   listed != nodes.end() ? listed->second.started : latest_stamp);
        return true;
    });
    for (const auto& [id, entry] : nodes) {
        if (!state_->nodes.contains(id)) {
            state_->nodes[id] = {entry,
                                 peer::spawn_peer_actor(state_->loops, state_->board, id, entry)};
        }
    }
}

void peer_network::send(node_id to, std::uint64_t catalog_version, peer::message message) {
    state_->catalog_version = catalog_version;
    state_->send(to, std::move(message));
}

void peer_network::reconnect(node_id node) {
    if (const auto found = state_->nodes.find(node); found != state_->nodes.end()) {
        tell(found->second.actor, peer::hang_up{});
    }
    state_->reception->hang_up(node);
}

} // namespace troupe
