// The links between machines, as TCP behaves: each lane keeps its order, a cut holds packets back,
// and only a broken connection loses any, which the sender is told.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "protocol/model/peer.hpp"
#include "tests/simulation/harness/timeline.hpp"

namespace troupe::simulation {

/// A process on the network.
class listener {
public:
    virtual ~listener() = default;

    virtual node_id id() const = 0;
    virtual void receive(peer::packet packet) = 0;
    virtual void link_broke(std::size_t machine) = 0;

    timeline::party events;
};

class network {
public:
    static constexpr std::size_t most_machines = 8;

    explicit network(timeline& time) : time_(time) {}

    void attach(std::size_t machine, listener& process);

    /// A machine that has lost its power closes no connection and refuses none.
    void detach(std::size_t machine, bool silently);

    void send(std::size_t from, std::size_t to, node_id addressee, peer::packet packet);

    /// Loses what waits in the connections from one machine to the other.
    void break_link(std::size_t from, std::size_t to);

    // One way each. Cuts add up.
    void cut(std::size_t from, std::size_t to, peer::lane which);
    void heal(std::size_t from, std::size_t to, peer::lane which);
    void cut(std::size_t from, std::size_t to);
    void heal(std::size_t from, std::size_t to);

    /// Each packet takes up to that much longer.
    void delay(std::size_t from, std::size_t to, span most) {
        links_[from][to].most_delay = most;
    }

    span longest_trip = 400us; ///< Of a packet, in health.

private:
    static constexpr std::array all_lanes{peer::lane::control, peer::lane::calls,
                                          peer::lane::replication, peer::lane::copies,
                                          peer::lane::pulses};

    struct lane_state {
        int cuts = 0;
        timeline::channel order;
        std::vector<std::pair<node_id, peer::packet>> held;
    };

    struct link {
        std::array<lane_state, all_lanes.size()> lanes;
        span most_delay{};
        std::uint64_t connection = 0;
        span refusal_due{-1};
    };

    void tell_of_break(std::size_t machine, std::size_t other, span delay);

    timeline& time_;
    std::array<listener*, most_machines> listeners_{};
    std::array<bool, most_machines> silent_{};
    std::array<std::array<link, most_machines>, most_machines> links_;
};

} // namespace troupe::simulation
