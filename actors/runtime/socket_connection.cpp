#include "actors/runtime/socket_connection.hpp"

#include <algorithm>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include "actors/runtime/request_budget.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

constexpr std::size_t backed_up_output = 4 << 20;
constexpr std::size_t early_output = 64 << 10;
constexpr std::size_t max_requests = 1024;
constexpr std::size_t large_input = 128 << 10;
constexpr std::size_t worth_a_record = 16 << 10;
constexpr std::size_t idle_capacity = 4 << 10;
constexpr std::chrono::milliseconds check_interval{250};
/// Nothing wakes a connection when the budget has room again.
constexpr std::chrono::milliseconds turn_interval{10};
/// In place of the stall timeout, for a large frame while the budget is spent.
constexpr std::chrono::milliseconds pressed_timeout{5'000};

bool has_arrivals(const kernel_handle& socket) {
    char first = 0;
    return recv(socket.get(), &first, 1, MSG_PEEK) > 0;
}

std::chrono::milliseconds period_of_checks(bool awaits_turn, const connection_options& options) {
    return std::min(awaits_turn ? turn_interval : check_interval, options.stall_timeout);
}

/// Small writes go out at once, and an idle peer whose machine has gone is noticed in two minutes.
void tune(const kernel_handle& socket) {
    const auto set = [&](int level, int option, int value) {
        setsockopt(socket.get(), level, option, &value, sizeof value);
    };
    set(IPPROTO_TCP, TCP_NODELAY, 1);
    set(SOL_SOCKET, SO_KEEPALIVE, 1);
    set(IPPROTO_TCP, TCP_KEEPIDLE, 60);
    set(IPPROTO_TCP, TCP_KEEPINTVL, 10);
    set(IPPROTO_TCP, TCP_KEEPCNT, 6);
}

} // namespace

socket_connection::socket_connection(epoll_loop& loop, kernel_handle socket, const endpoint& peer,
                                     connection_options options)
    : loop_(loop), socket_(std::move(socket)), peer_(peer.text()),
      transport_{.loopback = peer.is_loopback()}, options_(std::move(options)) {}

void socket_connection::start(const session_factory& make_session, const void* listener) {
    tune(socket_);
    accepted_ = listener != nullptr;
    interest_ = EPOLLIN;
    if (options_.tls) {
        ensure(accepted_ == options_.tls_host.empty(), "who connects by TLS names the host");
        tls_ = std::make_unique<tls_layer>(options_.tls, options_.tls_host);
        settle_later();
    }
    stranger_ = accepted_ && (options_.tls || options_.logins);
    if (stranger_ && options_.login_timeout.count() > 0) {
        loop_.after(options_.login_timeout, [connection = weak_from_this()] {
            if (const auto self = connection.lock(); self && self->stranger_) {
                self->drop("the peer did not log in in time");
            }
        });
    }
    const bool watched = loop_.watch(socket_.get(), interest_, shared_from_this(), listener);
    session_ = make_session(shared_from_this());
    if (!watched && socket_) {
        drop("the system can watch no more sockets");
    }
}

std::string& socket_connection::output() {
    settle_later();
    if (phase_ != phase::open) {
        unwrapped_.clear();
        return unwrapped_;
    }
    return stage_ ? unwrapped_ : below_stage();
}

void socket_connection::send(std::string bytes) {
    if (phase_ != phase::open || stage_ || (tls_ && bytes.size() < worth_a_record)) {
        output() += bytes;
        return;
    }
    settle_later();
    if (tls_) {
        encode(bytes);
    } else {
        output_.add(std::move(bytes));
    }
}

std::size_t socket_connection::unsent() const {
    return output_.size() + unwrapped_.size() + (tls_ ? tls_->pending().size() : 0);
}

void socket_connection::admit(std::size_t bytes) {
    ++requests_;
    if (options_.budget) {
        options_.budget->admit(bytes);
    }
}

void socket_connection::release(std::size_t bytes) {
    ensure(requests_ > 0, "a released request was admitted");
    --requests_;
    if (options_.budget) {
        options_.budget->release(bytes);
    }
    // The peer can work on these replies while we make the rest. `flush` will meet any failure.
    if (requests_ > 0 && unsent() >= early_output && (interest_ & EPOLLOUT) == 0) {
        encode();
        output_.write_to(socket_.get());
    }
    settle_later();
}

void socket_connection::pause() {
    paused_ = true;
}

void socket_connection::resume() {
    paused_ = false;
    settle_later();
}

void socket_connection::when_drained(task work) {
    if (is_open()) {
        on_drained_ = std::move(work);
        settle_later();
    }
}

void socket_connection::wrap(std::unique_ptr<stage> wrapper) {
    ensure(!stage_, "a connection is wrapped once");
    stage_ = std::move(wrapper);
}

void socket_connection::close() {
    if (phase_ == phase::open) {
        encode();
        end_session("closed by this side");
        settle_later();
    }
}

void socket_connection::abort(const std::string& reason) {
    const linger at_once{.l_onoff = 1, .l_linger = 0};
    setsockopt(socket_.get(), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    drop(reason);
}

bool socket_connection::is_open() const {
    return phase_ == phase::open;
}

const std::string& socket_connection::peer_address() const {
    return peer_;
}

const transport_facts& socket_connection::transport() const {
    return transport_;
}

login_desk* socket_connection::logins() const {
    return options_.logins.get();
}

void socket_connection::trust() {
    stranger_ = false;
}

event_loop& socket_connection::loop() const {
    return loop_;
}

void socket_connection::shut() {
    encode();
    output_.write_to(socket_.get());
    drop("shutting down");
}

void socket_connection::drop(const std::string& reason) {
    if (phase_ == phase::closed) {
        return;
    }
    end_session(reason);
    phase_ = phase::closed;
    loop_.forget(socket_.get(), *this);
    socket_ = kernel_handle();
    output_ = {};
}

void socket_connection::end_session(const std::string& reason) {
    if (phase_ != phase::open) {
        return;
    }
    phase_ = phase::closing;
    quiet_for_ = {};
    if (tls_) {
        tls_->finish(output_.tail());
    }
    // The session may be on the stack, with a view of the input.
    loop_.post([self = shared_from_this(), reason] {
        self->input_ = {};
        self->tls_.reset();
        self->stage_.reset();
        self->on_drained_ = nullptr;
        self->account_for_input();
        std::exchange(self->session_, nullptr)->closed(reason);
    });
}

void socket_connection::ready(std::uint32_t events) {
    if (phase_ == phase::closed) {
        return;
    }
    if ((events & EPOLLIN) != 0) {
        read();
    } else if ((events & (EPOLLERR | EPOLLHUP)) != 0) {
        drop("the connection broke");
    }
    settle_later();
}

std::size_t socket_connection::held_input() const {
    return input_.size() + (stage_ ? stage_->held() : 0);
}

bool socket_connection::pushes_back() const {
    const std::size_t most_unsent = stranger_ ? max_stranger_bytes : backed_up_output;
    return paused_ ||
           (accepted_ && (unsent() > most_unsent || requests_ >= max_requests ||
                          (requests_ > 0 && options_.budget && options_.budget->spent())));
}

void socket_connection::account_for_input() {
    const std::size_t counted = held_input() >= large_input ? held_input() : 0;
    if (!options_.budget || counted == counted_input_) {
        return;
    }
    options_.budget->resize_arriving(counted_input_, counted);
    if (counted < counted_input_ && std::exchange(overdrawn_, false)) {
        options_.budget->return_overdraft();
    }
    counted_input_ = counted;
}

bool socket_connection::may_buffer_more() {
    account_for_input();
    if (counted_input_ == 0 || overdrawn_ || !options_.budget->spent()) {
        return true;
    }
    overdrawn_ = options_.budget->take_overdraft();
    return overdrawn_;
}

void socket_connection::settle_later() {
    if (phase_ != phase::closed && !std::exchange(flush_due_, true)) {
        loop_.flush_later(*this);
    }
}

void socket_connection::flush() {
    flush_due_ = false;
    if (phase_ == phase::closed) {
        return;
    }
    encode();
    const std::size_t queued = output_.size();
    if (!output_.write_to(socket_.get())) {
        drop(last_system_error());
        return;
    }
    if (output_.size() < queued && (held_input() == 0 || !is_open())) {
        quiet_for_ = {};
    }
    if (on_drained_ && is_open() && output_.empty()) {
        loop_.after_io(std::exchange(on_drained_, nullptr));
    }
    if (held_back_ && is_open() && !pushes_back()) {
        serve_buffered();
    }
    settle();
}

/// Moves on to the next phase if it can, and waits for the right events.
void socket_connection::settle() {
    if (peer_finished_ && !held_back_ && requests_ == 0) {
        encode();
        end_session("closed by the peer");
    }
    if (!is_open() && output_.empty()) {
        if (peer_finished_ || !accepted_) {
            drop({});
            return;
        }
        if (std::exchange(phase_, phase::lingering) == phase::closing) {
            shutdown(socket_.get(), SHUT_WR);
        }
    }
    const bool reads =
        !peer_finished_ && (!is_open() || (!held_back_ && !pushes_back() && may_buffer_more()));
    const std::uint32_t interest = (reads ? EPOLLIN : 0U) | (output_.empty() ? 0U : EPOLLOUT);
    if (interest != std::exchange(interest_, interest)) {
        loop_.change(socket_.get(), interest, *this);
    }
    if (!is_open() || !reads || input_.capacity() + held_input() > 0 ||
        output_.tail().capacity() + (tls_ ? tls_->pending().capacity() : 0) > idle_capacity) {
        check_later();
    }
}

void socket_connection::check_later() {
    if (!std::exchange(check_due_, true)) {
        const bool awaits_turn = counted_input_ > 0 && (interest_ & EPOLLIN) == 0;
        const std::chrono::milliseconds period = period_of_checks(awaits_turn, options_);
        loop_.after(period, [connection = weak_from_this(), period] {
            if (const auto self = connection.lock()) {
                self->quiet_for_ += period;
                self->check();
            }
        });
    }
}

/// Runs only while the connection holds memory or waits: an idle one has no timer.
void socket_connection::check() {
    check_due_ = false;
    const bool quiet = quiet_for_ > period_of_checks(false, options_);
    const bool pressed = counted_input_ > 0 && options_.budget->spent();
    const bool waits_for_peer =
        !is_open() || (held_input() > 0 && (interest_ & EPOLLIN) != 0) ||
        (pressed && !held_back_ && !pushes_back() && !has_arrivals(socket_));
    const std::chrono::milliseconds allowed =
        pressed ? std::min(pressed_timeout, options_.stall_timeout) : options_.stall_timeout;
    if (waits_for_peer && quiet_for_ > allowed) {
        drop("the peer stalled");
        return;
    }
    if (!waits_for_peer) {
        quiet_for_ = std::min(quiet_for_, period_of_checks(false, options_));
    }
    if (quiet && input_.empty()) {
        input_ = {};
    }
    if (quiet && output_.empty()) {
        output_.tail().shrink_to_fit();
        below_stage().shrink_to_fit();
    }
    settle_later();
}

} // namespace troupe
