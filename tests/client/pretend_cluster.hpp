// Three native ports, each on a loop of its own, that pose as a cluster in front of one real node.
// The test says who leads, and sees by which way each request came.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "actors/node/service.hpp"
#include "actors/runtime/runtime.hpp"

namespace troupe::testing {

/// A data request that a member has passed to the real node.
struct arrival {
    std::size_t member = 0;
    troupe::reach reach = reach::primary;
    bool has_nonce = false;

    bool operator==(const arrival&) const = default;
};

class pretend_cluster {
public:
    static constexpr std::size_t size = 3;

    /// Member 0 leads every region.
    pretend_cluster();
    ~pretend_cluster();

    static node_id id(std::size_t member) {
        return node_id{member + 1};
    }

    std::string address(std::size_t member) const;
    runtime& loops(std::size_t member) const;
    service& face(std::size_t member) const;

    /// In a new epoch. The members that follow it are the backups.
    void promote(std::size_t member);

    /// The catalog gives this port for the member in place of its own.
    void misdirect(std::size_t member, std::uint16_t port);

    /// Its sockets stay open, and it reads none until it is thawed.
    void freeze(std::size_t member);
    void thaw(std::size_t member);

    /// Closes its port and its connections. It then counts as out of reach.
    void kill(std::size_t member);

    /// While this is set, `locate_table` is not answered.
    void hold_lookups(bool held);

    /// From now on the member answers `locate_table` with `unavailable`.
    void cut_off(std::size_t member);

    /// Since the last call.
    std::vector<arrival> take_arrivals();

private:
    class face_service;
    struct state;
    std::unique_ptr<state> state_;
};

} // namespace troupe::testing
