#include "actors/peer/pulse_sender.hpp"

#include <utility>

namespace troupe::peer {

namespace {

constexpr std::chrono::milliseconds period{100};

/// A lost pulse is no loss.
std::shared_ptr<switchboard> board_for_pulses(peer_network_options options) {
    options.receive = [](const packet&) {};
    options.link_broke = [](node_id) {};
    return std::make_shared<switchboard>(switchboard{std::move(options)});
}

} // namespace

pulse_sender::pulse_sender(event_loop& watched, peer_network_options options)
    : watched_(watched), peers_(thread_, board_for_pulses(std::move(options))) {
    thread_.loop(0).post([this] { watch(); });
}

pulse_sender::~pulse_sender() {
    run_and_wait(thread_.loop(0), [this] { peers_.close(); });
    thread_.stop();
}

void pulse_sender::set_nodes(const std::map<node_id, node_entry>& nodes) {
    thread_.loop(0).post([this, nodes] { peers_.set_nodes(nodes); });
}

void pulse_sender::hang_up(node_id node) {
    thread_.loop(0).post([this, node] { peers_.hang_up(node); });
}

void pulse_sender::watch() {
    const auto now = std::chrono::steady_clock::now();
    if (!awaited_->exchange(true)) {
        asked_at_ = now;
        watched_.post([awaited = awaited_] { *awaited = false; });
    } else if (now - asked_at_ < longest_turn) {
        peers_.send_to_others(pulse{});
    }
    thread_.loop(0).after(period, [this] { watch(); });
}

} // namespace troupe::peer
