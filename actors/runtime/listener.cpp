#include "actors/runtime/listener.hpp"

#include <fmt/core.h>
#include <sys/epoll.h>

#include "actors/runtime/endpoint.hpp"
#include "actors/runtime/socket_connection.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

constexpr int accepts_per_turn = 64;
constexpr std::chrono::milliseconds rest_when_exhausted{50};

kernel_handle listen_on(endpoint& where) {
    kernel_handle socket(
        ::socket(where.storage.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    const int on = 1;
    if (socket && setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        bind(socket.get(), where.address(), where.size) == 0 &&
        listen(socket.get(), SOMAXCONN) == 0 &&
        getsockname(socket.get(), where.address(), &where.size) == 0) {
        return socket;
    }
    const std::string reason =
        errno == EADDRINUSE
            ? "the port is in use; stop what holds it, or choose another with --port-offset"
            : last_system_error();
    throw error(error_code::unavailable,
                fmt::format("cannot listen on {}: {}", where.text(), reason));
}

} // namespace

/// Lives on the first loop.
class listener::acceptor final : public watcher, public std::enable_shared_from_this<acceptor> {
public:
    acceptor(runtime& loops, const listener_options& options, session_factory make_session)
        : loops_(loops), where_(resolve_host(options.address, options.port).front()),
          socket_(listen_on(where_)), options_(options.connections),
          make_session_(std::move(make_session)),
          loops_used_(options.first_loop_only ? 1 : loops.size()) {}

    std::uint16_t port() const {
        return where_.port();
    }

    epoll_loop& loop(std::size_t index) const {
        return static_cast<epoll_loop&>(loops_.loop(index));
    }

    void start() {
        ensure(loop(0).watch(socket_.get(), EPOLLIN, shared_from_this(), this),
               "the poller takes a listening socket");
    }

    void ready(std::uint32_t /*events*/) override {
        for (int accepted = 0; socket_ && accepted < accepts_per_turn; ++accepted) {
            endpoint peer;
            kernel_handle socket(
                accept4(socket_.get(), peer.address(), &peer.size, SOCK_NONBLOCK | SOCK_CLOEXEC));
            if (!socket) {
                if (errno != EAGAIN && errno != ECONNABORTED) {
                    rest();
                }
                return;
            }
            hand_over(std::move(socket), peer);
        }
    }

    void shut() override {
        loop(0).forget(socket_.get(), *this);
        socket_ = kernel_handle();
    }

private:
    void hand_over(kernel_handle socket, const endpoint& peer) {
        epoll_loop& home = loop(accepted_++ % loops_used_);
        const auto opened =
            std::make_shared<socket_connection>(home, std::move(socket), peer, options_);
        if (home.is_current()) {
            opened->start(make_session_, this);
        } else {
            home.post([opened, self = shared_from_this()] {
                opened->start(self->make_session_, self.get());
            });
        }
    }

    /// With no descriptor to spare the socket stays readable, and the loop would spin on it.
    void rest() {
        loop(0).change(socket_.get(), 0, *this);
        loop(0).after(rest_when_exhausted, [self = shared_from_this()] {
            if (self->socket_) {
                self->loop(0).change(self->socket_.get(), EPOLLIN, *self);
            }
        });
    }

    runtime& loops_;
    endpoint where_;
    kernel_handle socket_;
    connection_options options_;
    session_factory make_session_;
    std::size_t loops_used_;
    std::size_t accepted_ = 0;
};

listener::listener(runtime& loops, const listener_options& options, session_factory make_session)
    : loops_(loops),
      acceptor_(std::make_shared<acceptor>(loops, options, std::move(make_session))) {
    loops.loop(0).post([started = acceptor_] { started->start(); });
}

listener::~listener() {
    for (std::size_t index = 0; index < loops_.size(); ++index) {
        epoll_loop& loop = acceptor_->loop(index);
        run_and_wait(loop, [&] { loop.shut(acceptor_.get()); });
    }
}

std::uint16_t listener::port() const {
    return acceptor_->port();
}

} // namespace troupe
