// Every node asks every other for a heartbeat. The answers show who is in touch, and are the read
// leases of the asker's regions.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>

#include "actors/cluster/member_environment.hpp"
#include "actors/coordinator/cluster_access.hpp"

namespace troupe {

class heartbeats {
public:
    static constexpr std::chrono::milliseconds period{100};
    static constexpr std::chrono::milliseconds patience{500};
    static constexpr std::chrono::milliseconds lease{800};
    /// As the node that grants it counts, whose clock may run faster.
    static constexpr std::chrono::milliseconds longest_lease{850};

    struct hooks {
        std::function<void(node_id, peer::message)> send;
        std::function<void()> health_changed;
        std::function<void(node_id)> packets_lost; ///< Perhaps; or the node has restarted.
    };

    heartbeats(member_environment& environment, region_resources& resources, stamp started,
               hooks outputs)
        : environment_(environment), resources_(resources), started_(started),
          hooks_(std::move(outputs)), last_tick_(environment.steady_clock()) {}

    void set_nodes(const std::map<node_id, node_entry>& nodes);

    /// Every `period`.
    void tick();

    void ask(node_id node);
    void receive(node_id from, std::uint64_t catalog_version, const peer::heartbeat& beat);

    /// Keeps a node in touch, but cannot bring it back: it does not show that the node hears us.
    void receive_pulse(node_id from);

    void link_broke(node_id node);

    /// All of this node's regions follow that version of the catalog.
    void adopt(std::uint64_t version);
    void start_leaving();

    node_health health(node_id node) const;

    /// Whether it is in touch with at least half of the others.
    bool hears_most() const;

    /// Whether every node that is in touch has adopted that version.
    bool all_have_adopted(std::uint64_t version) const;

private:
    struct peer_state {
        node_contact* contact = nullptr;
        stamp started{};
        steady_time heard;
        steady_time trusted_until;
        steady_time reconnected;
        std::uint64_t our_breaks = 0;
        std::uint64_t its_breaks = 0;
        /// Grants that count once a version has been adopted, by version.
        std::map<std::uint64_t, steady_time> grants;
    };

    bool is_leaving() const;
    void ask_all();
    void count_grants(peer_state& other) const;

    member_environment& environment_;
    region_resources& resources_;
    stamp started_;
    hooks hooks_;
    std::map<node_id, peer_state> others_;
    std::uint64_t adopted_ = 0;
    bool stopping_ = false;
    steady_time last_tick_;
};

} // namespace troupe
