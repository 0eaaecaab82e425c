// Tells the other nodes, from a thread of its own, that this one is alive while its first loop is
// too busy for heartbeats. A huge request would otherwise depose each primary that it is sent to.
#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>

#include "actors/peer/outbox.hpp"
#include "actors/runtime/runtime.hpp"

namespace troupe::peer {

/// Made and destroyed off the loops. The rest may be called on any thread.
class pulse_sender {
public:
    /// A loop that takes longer over one turn is taken to be stuck.
    static constexpr std::chrono::seconds longest_turn{10};

    pulse_sender(event_loop& watched, peer_network_options options);
    ~pulse_sender();

    pulse_sender(const pulse_sender&) = delete;
    pulse_sender& operator=(const pulse_sender&) = delete;

    void set_nodes(const std::map<node_id, node_entry>& nodes);
    void hang_up(node_id node);

private:
    void watch();

    event_loop& watched_;
    runtime thread_{1, "pulse"};
    outbox peers_;
    /// Set when the watched loop is given a task, which clears it.
    std::shared_ptr<std::atomic<bool>> awaited_ = std::make_shared<std::atomic<bool>>();
    std::chrono::steady_clock::time_point asked_at_;
};

} // namespace troupe::peer
