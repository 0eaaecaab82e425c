// A blocking loopback connection, for tests that send bytes of their own choosing.
#pragma once

#include <string>
#include <string_view>

#include <sys/socket.h>

#include "actors/runtime/endpoint.hpp"
#include "actors/runtime/kernel_handle.hpp"
#include "protocol/model/error.hpp"

namespace troupe::testing {

class raw_socket {
public:
    /// Not yet connected.
    raw_socket() : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {}

    explicit raw_socket(std::uint16_t port) : raw_socket() {
        connect(port);
    }

    void connect(std::uint16_t port) {
        const endpoint peer = resolve_host("127.0.0.1", port).front();
        ensure(::connect(socket_.get(), peer.address(), peer.size) == 0, "the test connects");
    }

    /// False if the peer has gone.
    bool send(std::string_view bytes) {
        return ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) ==
               static_cast<ssize_t>(bytes.size());
    }

    /// Fewer bytes only if the peer closes.
    std::string receive(std::size_t size) {
        std::string bytes(size, '\0');
        bytes.resize(std::max<ssize_t>(0, recv(socket_.get(), bytes.data(), size, MSG_WAITALL)));
        return bytes;
    }

    std::string receive_to_end() {
        std::string all;
        for (std::string piece; !(piece = receive(1 << 16)).empty();) {
            all += piece;
        }
        return all;
    }

    void finish_sending() {
        shutdown(socket_.get(), SHUT_WR);
    }

private:
    kernel_handle socket_;
};

} // namespace troupe::testing
