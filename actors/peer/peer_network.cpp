#include "actors/peer/peer_network.hpp"

#include <optional>

#include "actors/peer/outbox.hpp"
#include "actors/peer/pulse_sender.hpp"
#include "actors/peer/reception.hpp"
#include "actors/runtime/listener.hpp"

namespace troupe {

struct peer_network::state {
    state(runtime& loops, peer_network_options options)
        : loops(loops), pulses(loops.loop(0), options),
          board(std::make_shared<peer::switchboard>(peer::switchboard{std::move(options)})),
          peers(loops, board),
          reception(std::make_shared<peer::reception>(board, [this](node_id to, peer::answer told) {
              peers.send(to, catalog_version, std::move(told));
          })) {}

    runtime& loops;
    peer::pulse_sender pulses;
    std::shared_ptr<peer::switchboard> board;
    peer::outbox peers;
    std::shared_ptr<peer::reception> reception;
    std::uint64_t catalog_version = 0; ///< Of the latest packet.
    std::optional<listener> port;
};

peer_network::peer_network(runtime& loops, peer_network_options options)
    : state_(std::make_unique<state>(loops, std::move(options))) {
    const peer_network_options& chosen = state_->board->options;
    state_->port.emplace(loops,
                         listener_options{.address = chosen.address,
                                          .port = chosen.port,
                                          .connections = {.tls = chosen.tls},
                                          .first_loop_only = true},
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
    run_and_wait(state_->loops.loop(0), [this] { state_->peers.close(); });
}

void peer_network::set_nodes(const std::map<node_id, node_entry>& nodes) {
    state_->pulses.set_nodes(nodes);
    for (const node_id gone : state_->peers.set_nodes(nodes)) {
        const auto listed = nodes.find(gone);
        state_->reception->hang_up(gone,
                                   listed != nodes.end() ? listed->second.started : latest_stamp);
    }
}

void peer_network::send(node_id to, std::uint64_t catalog_version, peer::message message) {
    state_->catalog_version = catalog_version;
    state_->peers.send(to, catalog_version, std::move(message));
}

void peer_network::reconnect(node_id node) {
    state_->pulses.hang_up(node);
    state_->peers.hang_up(node);
    state_->reception->hang_up(node);
}

} // namespace troupe
