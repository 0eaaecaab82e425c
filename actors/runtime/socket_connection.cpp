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
constexpr std::size_t large_input = 1 << 20;
constexpr std::size_t small_input = 32 << 10;
constexpr std::size_t idle_capacity = 4 << 10;
constexpr std::chrono::milliseconds check_interval{250};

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

socket_connection::socket_connection(epoll_loop& loop, kernel_handle socket, std::string peer,
                                     connection_options options)
    : loop_(loop), socket_(std::move(socket)), peer_(std::move(peer)),
      options_(std::move(options)) {}

void socket_connection::start(const session_factory& make_session, const void* listener) {
    tune(socket_);
    accepted_ = listener != nullptr;
    interest_ = EPOLLIN;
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
    return stage_ ? unwrapped_ : output_.tail();
}

void socket_connection::send(std::string bytes) {
    if (phase_ == phase::open && !stage_) {
        settle_later();
        output_.add(std::move(bytes));
    } else {
        output() += bytes;
    }
}

std::size_t socket_connection::unsent() const {
    return output_.size() + unwrapped_.size();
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
    if (requests_ > 0 && output_.size() >= early_output && (interest_ & EPOLLOUT) == 0) {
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
    // The session may be on the stack, with a view of the input.
    loop_.post([self = shared_from_this(), reason] {
        self->input_ = {};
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

void socket_connection::read() {
    // A small remainder moves to the loop's buffer, and a large one is extended where it lies.
    const bool in_place = input_.size() > small_input && !stage_;
    const std::size_t carried = in_place || stage_ ? 0 : input_.size();
    const std::span<char> shared = loop_.read_buffer();
    const std::span<char> room = in_place ? input_.room(small_input) : shared.subspan(carried);

    const ssize_t size = recv(socket_.get(), room.data(), room.size(), 0);
    if (size < 0) {
        if (errno != EAGAIN) {
            drop(last_system_error());
        }
        return;
    }
    peer_finished_ = size == 0;
    if (peer_finished_ || phase_ != phase::open) {
        return;
    }
    quiet_for_ = {};
    if (in_place) {
        input_.commit(size);
        serve_buffered();
    } else if (stage_) {
        decode({room.data(), static_cast<std::size_t>(size)});
        serve_buffered();
    } else {
        input_.bytes().copy(shared.data(), carried);
        input_.consume(carried);
        take({shared.data(), carried + size});
    }
}

void socket_connection::take(std::string_view arrived) {
    input_.append(arrived.substr(serve(arrived)));
    if (stage_) {
        serve_buffered();
    }
}

void socket_connection::serve_buffered() {
    do {
        if (stage_ && !input_is_wrapped_) {
            const input_buffer wire = std::exchange(input_, {});
            decode(wire.bytes());
        }
        input_.consume(serve(input_.bytes()));
    } while (stage_ && !input_is_wrapped_);
}

std::size_t socket_connection::serve(std::string_view input) {
    std::size_t consumed = 0;
    held_back_ = false;
    try {
        while (consumed < input.size() && is_open() && input_is_wrapped_ == (stage_ != nullptr)) {
            if (pushes_back()) {
                held_back_ = true;
                break;
            }
            const std::size_t size = session_->receive(input.substr(consumed));
            if (size == 0) {
                held_back_ = paused_;
                break;
            }
            consumed += size;
        }
    } catch (const error& failure) {
        encode();
        end_session(failure.what());
    }
    ensure(consumed <= input.size(), "a session consumes no more than it was given");
    return consumed;
}

void socket_connection::decode(std::string_view wire) {
    input_is_wrapped_ = true;
    std::string plain;
    try {
        stage_->decode(wire, plain, output_.tail());
    } catch (const error& failure) {
        end_session(failure.what());
    }
    input_.append(plain);
}

void socket_connection::encode() {
    if (unwrapped_.empty() || !is_open()) {
        return;
    }
    try {
        stage_->encode(std::exchange(unwrapped_, {}), output_.tail());
    } catch (const error& failure) {
        end_session(failure.what());
    }
}

bool socket_connection::pushes_back() const {
    return paused_ ||
           (accepted_ && (output_.size() > backed_up_output || requests_ >= max_requests ||
                          (requests_ > 0 && options_.budget && options_.budget->spent())));
}

void socket_connection::account_for_input() {
    const std::size_t counted = input_.size() >= large_input ? input_.size() : 0;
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
    if (output_.size() < queued && (input_.empty() || !is_open())) {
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
    if (!is_open() || !reads || input_.capacity() > 0 ||
        output_.tail().capacity() > idle_capacity) {
        check_later();
    }
}

void socket_connection::check_later() {
    if (!std::exchange(check_due_, true)) {
        loop_.after(std::min(check_interval, options_.stall_timeout),
                    [connection = weak_from_this()] {
                        if (const auto self = connection.lock()) {
                            self->check();
                        }
                    });
    }
}

/// Runs only while the connection holds memory or waits: an idle one has no timer.
void socket_connection::check() {
    check_due_ = false;
    const bool quiet = quiet_for_.count() > 0;
    const bool waits_for_peer = !is_open() || (!input_.empty() && (interest_ & EPOLLIN) != 0);
    if (waits_for_peer && quiet_for_ >= options_.stall_timeout) {
        drop("the peer stalled");
        return;
    }
    quiet_for_ = (waits_for_peer ? quiet_for_ : std::chrono::milliseconds(0)) +
                 std::min(check_interval, options_.stall_timeout);
    if (quiet && input_.empty()) {
        input_ = {};
    }
    if (quiet && output_.empty()) {
        output_.tail().shrink_to_fit();
    }
    settle_later();
}

} // namespace troupe
