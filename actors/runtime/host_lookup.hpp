// Resolves a host's name off the loop.
#pragma once

#include <utility>
#include <vector>

#include "actors/runtime/endpoint.hpp"
#include "actors/runtime/side_call.hpp"

namespace troupe {

class host_lookup : public side_call {
public:
    host_lookup(event_loop& loop, host_and_port address, callback<std::vector<endpoint>> reply)
        : side_call(
              loop,
              [address = std::move(address)] { return resolve_host(address.host, address.port); },
              std::move(reply)) {}
};

} // namespace troupe
