// TLS for a library that has none, as Debian's ZooKeeper client: it connects to a port on loopback,
// and its bytes go on to the server by TLS.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "actors/runtime/endpoint.hpp"
#include "actors/runtime/listener.hpp"

namespace troupe {

/// It has a thread of its own.
class tls_relay {
public:
    using resolver = std::function<std::vector<endpoint>(const std::string&, std::uint16_t)>;

    explicit tls_relay(std::shared_ptr<tls_context> tls, resolver resolve = resolve_host)
        : tls_(std::move(tls)), resolve_(std::move(resolve)) {}

    /// Returns the port of 127.0.0.1 that leads there from now on. Each connection takes the host's
    /// next address until one answers, so a client that connects again tries them all.
    std::uint16_t open(host_and_port server);

private:
    std::shared_ptr<tls_context> tls_;
    resolver resolve_;
    runtime thread_{1, "relay"};
    std::vector<std::unique_ptr<listener>> ports_;
};

} // namespace troupe
