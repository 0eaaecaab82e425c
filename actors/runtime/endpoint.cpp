#include "actors/runtime/endpoint.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <netdb.h>
#include <netinet/in.h>

#include "actors/runtime/socket_connection.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/digits.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

const sockaddr_in& as_ipv4(const endpoint& where) {
    return reinterpret_cast<const sockaddr_in&>(where.storage);
}

const sockaddr_in6& as_ipv6(const endpoint& where) {
    return reinterpret_cast<const sockaddr_in6&>(where.storage);
}

bool is_ipv4(const endpoint& where) {
    return where.storage.ss_family == AF_INET;
}

} // namespace

std::uint16_t endpoint::port() const {
    return ntohs(is_ipv4(*this) ? as_ipv4(*this).sin_port : as_ipv6(*this).sin6_port);
}

bool endpoint::is_loopback() const {
    if (is_ipv4(*this)) {
        return ntohl(as_ipv4(*this).sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
    }
    const in6_addr& host = as_ipv6(*this).sin6_addr;
    return IN6_IS_ADDR_LOOPBACK(&host) ||
           (IN6_IS_ADDR_V4MAPPED(&host) && host.s6_addr[12] == IN_LOOPBACKNET);
}

std::string endpoint::text() const {
    std::array<char, NI_MAXHOST> host{};
    getnameinfo(address(), size, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
    return is_ipv4(*this) ? fmt::format("{}:{}", host.data(), port())
                          : fmt::format("[{}]:{}", host.data(), port());
}

std::vector<endpoint> resolve_host(const std::string& host, std::uint16_t port) {
    const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* first = nullptr;
    if (const int failure = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &first);
        failure != 0) {
        throw error(error_code::unavailable,
                    fmt::format("cannot find the host {}: {}; check its name", quote(host),
                                gai_strerror(failure)));
    }
    std::vector<endpoint> found;
    for (const addrinfo* entry = first; entry != nullptr; entry = entry->ai_next) {
        endpoint added{.size = entry->ai_addrlen};
        std::memcpy(&added.storage, entry->ai_addr, added.size);
        found.insert(is_ipv4(added) ? std::ranges::find_if_not(found, is_ipv4) : found.end(),
                     added);
    }
    freeaddrinfo(first);
    return found;
}

host_and_port parse_address(std::string_view address, std::uint16_t default_port) {
    std::string_view host = address;
    std::uint16_t port = default_port;
    bool valid = true;
    if (const auto colon = address.rfind(':'); colon != address.npos && !address.ends_with(']')) {
        host = address.substr(0, colon);
        port = parse_number<std::uint16_t>(address.substr(colon + 1)).value_or(0);
        valid = port != 0;
    }
    if (host.starts_with('[') && host.ends_with(']')) {
        host = host.substr(1, host.size() - 2);
    } else if (host.find(':') != host.npos) {
        valid = false;
    }
    if (!valid || host.empty()) {
        throw error(error_code::invalid_argument,
                    fmt::format("{} is not an address; write HOST:PORT, such as 127.0.0.1:{}",
                                quote(address), default_port));
    }
    return {std::string(host), port};
}

void connect(event_loop& loop, const endpoint& peer, const connection_options& options,
             const session_factory& make_session) {
    kernel_handle socket(
        ::socket(peer.storage.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    // Until it has connected, the socket behaves as one whose output is backed up.
    const bool started =
        socket && (::connect(socket.get(), peer.address(), peer.size) == 0 || errno == EINPROGRESS);
    const std::string failure = started ? "" : last_system_error();
    const auto opened = std::make_shared<socket_connection>(static_cast<epoll_loop&>(loop),
                                                            std::move(socket), peer, options);
    opened->start(make_session, nullptr);
    if (!started) {
        opened->drop(failure);
    }
}

} // namespace troupe
