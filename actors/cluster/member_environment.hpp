// All that a node's state machine needs from outside. Unless it says otherwise, each call is made
// on the first loop, and what it starts comes back there later, never within the call.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>

#include "actors/cluster/route_table.hpp"
#include "actors/coordinator/coordinator_port.hpp"
#include "actors/region/environment.hpp"

namespace troupe {

class region_store;

class member_environment {
public:
    virtual ~member_environment() = default;

    virtual stamp wall_clock() = 0;
    virtual steady_time steady_clock() = 0;

    /// From any thread.
    virtual void post(task work) = 0;

    virtual void after(std::chrono::milliseconds delay, task work) = 0;

    /// `reply` gets the `error` that the work throws, if any.
    virtual void run_blocking(task work, callback<done> reply) = 0;

    // As in `peer_network`.
    virtual void set_nodes(const std::map<node_id, node_entry>& nodes) = 0;
    virtual void send(node_id to, std::uint64_t catalog_version, peer::message message) = 0;
    virtual void reconnect(node_id node) = 0;

    /// The copy's `send`, `report` and `stored_size_changed` must reach the member.
    virtual std::shared_ptr<region_port> run_region(std::shared_ptr<region_store> store) = 0;
    virtual std::unique_ptr<coordinator_port>
    run_coordinator(std::unique_ptr<coordinator_port> core) = 0;

    /// For every loop to route by from now on.
    virtual void publish(route_table_ptr routes) = 0;

    static constexpr std::chrono::seconds longest_log_write{3};

    /// Whether one write to the log has been under way for longer than that.
    virtual bool log_is_stalled() = 0;

    virtual void inform(const std::string& event) = 0;
    virtual void warn(const std::string& warning) = 0;

    /// The node must stop: its disk has failed, or the cluster has given its place to another.
    virtual void halt(const error& cause) = 0;
};

} // namespace troupe
