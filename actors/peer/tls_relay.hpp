// TLS for a library that has none, as Debian's ZooKeeper client: it connects to a port on loopback,
// and its bytes go on to the server by TLS.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "actors/runtime/endpoint.hpp"
#include "actors/runtime/listener.hpp"

namespace troupe {

/// It has a thread of its own.
class tls_relay {
public:
    explicit tls_relay(std::shared_ptr<tls_context> tls) : tls_(std::move(tls)) {}

    /// Returns the port of 127.0.0.1 that leads there from now on.
    std::uint16_t open(host_and_port server);

private:
    std::shared_ptr<tls_context> tls_;
    runtime thread_{1, "relay"};
    std::vector<std::unique_ptr<listener>> ports_;
};

} // namespace troupe
