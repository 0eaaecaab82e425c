// Where another node is, as last looked up. Used, and destroyed, on the loop.
#pragma once

#include <chrono>
#include <optional>

#include "actors/runtime/host_lookup.hpp"

namespace troupe::peer {

class peer_address {
public:
    peer_address(event_loop& loop, host_and_port name) : loop_(loop), name_(std::move(name)) {}

    /// The latest answer, if there has been one. Asks anew if that is a few seconds old, since a
    /// name may move.
    const std::optional<endpoint>& find();

    const std::string& name() const {
        return name_.host;
    }

    bool is_asking() const {
        return asking_;
    }

private:
    event_loop& loop_;
    host_and_port name_;
    std::optional<endpoint> found_;
    std::optional<host_lookup> lookup_;
    bool asking_ = false;
    std::chrono::steady_clock::time_point next_question_;
};

} // namespace troupe::peer
