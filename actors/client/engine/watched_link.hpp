// A link that tells a slow node from a silent one. A frozen process or a cut cable closes no
// socket, so a node that owes replies and sends nothing is asked for a sign of life.
#pragma once

#include <chrono>

#include "actors/client/engine/node_link.hpp"

namespace troupe::engine {

/// It counts ticks and not time, so that a pause of the client itself condemns no node.
class watched_link {
public:
    /// A node is silent once it has let this many pass.
    static constexpr unsigned ticks_of_patience = 8;

    watched_link(event_loop& loop, const std::string& address, const link_security& security,
                 std::chrono::milliseconds greeting_timeout, node_link::hooks events);

    node_link& link() {
        return link_;
    }

    const node_link& link() const {
        return link_;
    }

    void tick();

    /// Whether it is ready, and has not been quiet for so long that it is better avoided.
    bool responsive() const {
        return link_.ready() && !suspect();
    }

    bool suspect() const {
        return quiet_ticks_ > ticks_before_probe;
    }

    bool silent() const {
        return quiet_ticks_ >= ticks_of_patience;
    }

    /// Connects in the background, unless it is connected or has just tried. Returns whether it
    /// did.
    bool dial();

    void abandon();
    void close();

private:
    static constexpr unsigned ticks_before_ping = 2;
    static constexpr unsigned ticks_before_probe = 3;
    static constexpr std::chrono::milliseconds first_redial{250};

    node_link link_;
    /// A node that is pushing back reads no ping on `link_`, but it greets a second connection.
    node_link probe_;
    unsigned quiet_ticks_ = 0;
    std::chrono::steady_clock::time_point next_dial_;
    std::chrono::milliseconds redial_ = first_redial;
};

} // namespace troupe::engine
