// A `connection` over a non-blocking TCP socket.
#pragma once

#include <memory>
#include <string>

#include "actors/runtime/connection.hpp"
#include "actors/runtime/endpoint.hpp"
#include "actors/runtime/epoll_loop.hpp"
#include "actors/runtime/kernel_handle.hpp"
#include "actors/runtime/socket_buffers.hpp"
#include "actors/runtime/tls_layer.hpp"

namespace troupe {

class socket_connection final : public connection,
                                public watcher,
                                public std::enable_shared_from_this<socket_connection> {
public:
    socket_connection(epoll_loop& loop, kernel_handle socket, const endpoint& peer,
                      connection_options options);

    /// `listener` names the one that accepted it, and is null for an outgoing connection.
    void start(const session_factory& make_session, const void* listener);

    /// Closes at once, with whatever is unsent.
    void drop(const std::string& reason);

    std::string& output() override;
    void send(std::string bytes) override;
    std::size_t unsent() const override;
    void admit(std::size_t bytes) override;
    void release(std::size_t bytes) override;
    void pause() override;
    void resume() override;
    void when_drained(task work) override;
    void wrap(std::unique_ptr<stage> wrapper) override;
    void close() override;
    void abort(const std::string& reason) override;
    bool is_open() const override;
    const std::string& peer_address() const override;
    const transport_facts& transport() const override;
    login_desk* logins() const override;
    void trust() override;
    event_loop& loop() const override;

    void ready(std::uint32_t events) override;
    void flush() override;
    void shut() override;

private:
    enum class phase : std::uint8_t {
        open,
        closing,   ///< Sending its last output.
        lingering, ///< Discarding input until the peer closes; a reset could destroy that output.
        closed,
    };

    void read();
    void decrypt(std::string_view wire);
    void take_plain_text(std::string_view wire);
    void add_input(std::string_view arrived);
    void take(std::string_view arrived);
    void serve_buffered();
    std::size_t serve(std::string_view input);
    void decode(std::string_view wire);
    /// With TLS and no stage, `more` follows what has been written.
    void encode(std::string_view more = {});
    std::string& below_stage();
    void end_session(const std::string& reason);

    std::size_t held_input() const;
    bool pushes_back() const;
    bool may_buffer_more();
    void account_for_input();
    void settle_later();
    void settle();
    void check_later();
    void check();

    epoll_loop& loop_;
    kernel_handle socket_;
    std::string peer_;
    transport_facts transport_;
    connection_options options_;
    std::shared_ptr<session> session_;
    std::unique_ptr<stage> stage_;
    std::unique_ptr<tls_layer> tls_;
    task on_drained_;

    input_buffer input_;
    output_queue output_;
    std::string unwrapped_; ///< Output that has yet to pass through the stage, or to be dropped.

    phase phase_ = phase::open;
    std::uint32_t interest_ = 0;
    std::size_t requests_ = 0;      ///< Admitted and not released.
    std::size_t counted_input_ = 0; ///< Against the budget.
    std::chrono::milliseconds quiet_for_{0};
    bool accepted_ = false;
    bool stranger_ = false; ///< It has yet to shake hands, or to log in.
    bool paused_ = false;
    bool peer_finished_ = false;
    bool held_back_ = false; ///< `input_` may hold whole frames.
    bool input_is_wrapped_ = false;
    bool overdrawn_ = false;
    bool flush_due_ = false;
    bool check_due_ = false;
};

} // namespace troupe
