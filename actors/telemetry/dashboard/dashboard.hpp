// A node's telemetry, and the HTTP port that shows it. It has an event loop of its own, so that
// making a page never holds up a request, and a stalled node can still say so.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "actors/runtime/connection.hpp"
#include "actors/telemetry/dashboard/log.hpp"
#include "actors/telemetry/history/peer_progress.hpp"
#include "actors/telemetry/node_probe.hpp"
#include "protocol/model/viewer.hpp"

namespace troupe::telemetry {

inline constexpr std::uint16_t dashboard_port = 16010;

struct dashboard_options {
    std::string address = "127.0.0.1";
    std::uint16_t port = dashboard_port; ///< Zero for any free one.
    std::vector<std::string> host_names; ///< For the guard.
    std::string node_name;               ///< Unless it is in a cluster, whose catalog names it.
    std::chrono::milliseconds slow_request{};
    std::shared_ptr<warning_queue> warnings;
    connection_options connections{};
    std::function<service&(event_loop&)> service_of; ///< For the table browser.
    /// Called on the dashboard's own loop. Throws `error` (not_authenticated).
    std::function<viewer_ptr(const principal_ptr&)> viewer_of;
    std::function<std::vector<peer_progress>()> peers{}; ///< Called on telemetry's own loop.
};

/// Made and destroyed off the node's loops, while they run.
class dashboard {
public:
    /// Throws `error` if the port cannot be had.
    dashboard(node_probe& node, dashboard_options options);
    ~dashboard();

    std::uint16_t port() const;

    /// From now on `/readyz` fails, so that a load balancer turns away from the node.
    void announce_stop();

private:
    class state;
    std::unique_ptr<state> state_;
};

} // namespace troupe::telemetry
