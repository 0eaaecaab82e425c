// Network addresses, and outgoing connections to them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <sys/socket.h>

#include "actors/runtime/connection.hpp"

namespace troupe {

struct endpoint {
    sockaddr_storage storage{};
    socklen_t size = sizeof storage;

    sockaddr* address() {
        return reinterpret_cast<sockaddr*>(&storage);
    }

    const sockaddr* address() const {
        return reinterpret_cast<const sockaddr*>(&storage);
    }

    std::uint16_t port() const;
    bool is_loopback() const;

    /// As `127.0.0.1:7710` or `[::1]:7710`.
    std::string text() const;
};

/// At least one, IPv4 first. May block on DNS. Throws `error` (unavailable) for an unknown host.
std::vector<endpoint> resolve_host(const std::string& host, std::uint16_t port);

struct host_and_port {
    std::string host;
    std::uint16_t port = 0;
};

/// Reads `HOST`, `HOST:PORT` or `[IPV6]:PORT`. Throws `error` if it has another form.
host_and_port parse_address(std::string_view address, std::uint16_t default_port);

/// On the loop. The session is made, and may write, at once; a failure to connect reaches it as
/// `closed`. Unlike an accepted connection, this one reads on while its output is backed up.
void connect(event_loop& loop, const endpoint& peer, const connection_options& options,
             const session_factory& make_session);

} // namespace troupe
