// TLS on one connection, as bytes in and bytes out. OpenSSL reads from the loop's buffer and writes
// to the socket's queue, with no buffer of ours between. Throwing `error` ends the connection.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "actors/runtime/socket_buffers.hpp"
#include "actors/runtime/tls_context.hpp"

namespace troupe {

class tls_layer {
public:
    /// `host` is what the peer must be called if we connect, and empty if we accept.
    tls_layer(std::shared_ptr<tls_context> context, std::string host);
    ~tls_layer();

    /// Whether a connection that begins so is a TLS client's. No wire of ours begins with it.
    static bool is_greeting(std::string_view wire) {
        return wire.starts_with('\x16');
    }

    /// Takes all of `wire`. Its own answers, such as an alert, are appended to `answer`.
    void decode(std::string_view wire, input_buffer& plain, std::string& answer);

    /// Plain output. It waits here for `encode`, and for the handshake.
    std::string& pending() {
        return pending_;
    }

    /// Encrypts what is pending, and then `more`. A client's first call begins the handshake.
    void encode(std::string& wire, std::string_view more = {});

    /// Tells the peer that no more will come.
    void finish(std::string& wire);

    bool has_begun() const {
        return state_ != nullptr;
    }

    bool is_established() const;
    bool peer_has_finished() const;

    /// Once established: the common name of the peer's certificate, unless it is a node's.
    std::string certificate_user() const;

private:
    struct state;

    void begin();
    void shake_hands();
    void write(std::string_view plain);
    void check_result(int returned);
    [[noreturn]] void fail(std::string_view reason);

    std::shared_ptr<tls_context> context_;
    std::string host_;
    std::string pending_;
    std::unique_ptr<state> state_; ///< Made with the first bytes, so a silent peer costs little.
};

} // namespace troupe
