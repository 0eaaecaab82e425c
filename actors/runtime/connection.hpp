// A TCP connection and the protocol session that speaks on it. Both belong to one event loop and
// are used on it alone. The connection owns its session until it closes; the session, and any
// callback that will reply, keeps a `connection_ptr`, which stays safe to use after the close.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "actors/runtime/event_loop.hpp"

namespace troupe {

class login_desk;
class request_budget;
class tls_context;

class session {
public:
    virtual ~session() = default;

    /// Gets all the bytes that have arrived and are not yet consumed, valid during the call only.
    /// Returns how many it consumed: one frame, several, or zero to wait for more. It is called
    /// again with the rest, unless the connection is pushing back. The session must refuse a frame
    /// that claims too great a size. If it throws `error`, the connection closes as by `close`.
    virtual std::size_t receive(std::string_view input) = 0;

    /// Called once, whoever closed, and never within a call that the session made.
    virtual void closed(std::string_view /*reason*/) {}
};

/// Wraps a session's bytes, as SASL does, within TLS if there is any. Throwing `error` closes the
/// connection.
class stage {
public:
    virtual ~stage() = default;

    /// Takes all of `wire`. Appends what it yields to `plain`, and its own answers to `answer`.
    virtual void decode(std::string_view wire, std::string& plain, std::string& answer) = 0;

    virtual void encode(std::string_view plain, std::string& wire) = 0;

    /// The input that it keeps until a packet is whole.
    virtual std::size_t held() const {
        return 0;
    }
};

/// What is known of the way to the peer, by the time that the session gets its first input.
struct transport_facts {
    bool encrypted = false;
    bool loopback = false;
    std::string certificate_user; ///< Named by a verified certificate that is not a node's.

    /// Whether a password may travel on it.
    bool is_private() const {
        return encrypted || loopback;
    }
};

/// The most that a peer can make us hold, either way, until it is trusted.
inline constexpr std::size_t max_stranger_bytes = 64 << 10;

class connection {
public:
    virtual ~connection() = default;

    /// Append to this; all that a turn appends goes out in one write at its end. Ask for it anew
    /// in each callback and after `send`. Once the connection has closed, the bytes are dropped.
    virtual std::string& output() = 0;

    /// Sends the bytes after what `output` holds. Large ones are not copied.
    virtual void send(std::string bytes) = 0;

    /// How many of the bytes written the socket has yet to take.
    virtual std::size_t unsent() const = 0;

    /// Counts a request, or a batch, against the budget until `release` is called with the same
    /// size, after the reply is written; a large output may then leave before the turn ends. A peer
    /// that has only shut its sending side still gets the replies to these.
    virtual void admit(std::size_t bytes) = 0;
    virtual void release(std::size_t bytes) = 0;

    /// For a session that serves one request at a time: it is offered no input, not even what its
    /// present `receive` leaves, until it calls `resume`.
    virtual void pause() = 0;
    virtual void resume() = 0;

    /// Runs `work` later on the loop, once the socket has taken all that has been written. It may
    /// be dropped if the connection closes. One may wait at a time.
    virtual void when_drained(task work) = 0;

    /// Applies to later output, and to the input after what the present `receive` consumes.
    virtual void wrap(std::unique_ptr<stage> wrapper) = 0;

    /// Takes no more input, sends what has been written, and closes.
    virtual void close() = 0;

    /// Closes at once with a reset. What the peer's machine has not received, it never will.
    virtual void abort(const std::string& reason) = 0;

    virtual bool is_open() const = 0;

    /// As `127.0.0.1:50312`.
    virtual const std::string& peer_address() const = 0;

    virtual const transport_facts& transport() const = 0;

    /// Where the peer must log in. Null if it need not.
    virtual login_desk* logins() const = 0;

    /// The peer has logged in, so a stranger's bounds on bytes and time no longer hold.
    virtual void trust() = 0;

    virtual event_loop& loop() const = 0;
};

using connection_ptr = std::shared_ptr<connection>;

/// Called on the connection's loop. The session may write at once.
using session_factory = std::function<std::shared_ptr<session>(connection_ptr)>;

struct connection_options {
    /// Shared by all the listeners of a node. Null for no bound.
    std::shared_ptr<request_budget> budget;

    /// A peer that sends part of a frame and then nothing for this long is dropped.
    std::chrono::milliseconds stall_timeout{30'000};

    /// Null for plain text.
    std::shared_ptr<tls_context> tls{};

    /// For an outgoing connection: the name or address that the peer's certificate must have.
    std::string tls_host{};

    /// Whether a port with TLS also serves a peer that starts without it.
    bool takes_plain_text = false;

    /// If not, that peer gets these bytes: by default the alert `protocol_version`.
    std::string_view plain_text_refusal{"\x15\x03\x03\x00\x02\x02\x46", 7};

    std::shared_ptr<login_desk> logins{};

    /// For a TLS handshake and a login together. Zero for no limit.
    std::chrono::milliseconds login_timeout{30'000};
};

} // namespace troupe
