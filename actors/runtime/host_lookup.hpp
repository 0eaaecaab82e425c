// Resolves a host's name on a thread of its own, since DNS may take seconds and a loop never waits.
#pragma once

#include <memory>
#include <vector>

#include "actors/runtime/endpoint.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

/// Made and destroyed on the loop, or after it has stopped. Destroying it drops the reply.
class host_lookup {
public:
    host_lookup(event_loop& loop, host_and_port address, callback<std::vector<endpoint>> reply);
    host_lookup(const host_lookup&) = delete;
    host_lookup& operator=(const host_lookup&) = delete;
    ~host_lookup();

private:
    struct state;
    std::shared_ptr<state> state_;
};

} // namespace troupe
