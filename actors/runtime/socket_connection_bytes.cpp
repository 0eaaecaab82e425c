// The way of a connection's bytes: socket, TLS, stage, session, and back.
#include <algorithm>

#include <sys/socket.h>

#include "actors/runtime/request_budget.hpp"
#include "actors/runtime/socket_connection.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

constexpr std::size_t small_input = 32 << 10;
constexpr std::size_t stranger_read = 8 << 10;
constexpr std::size_t frugal_read = 64 << 10;
/// A large frame that comes slower than this, while the budget is spent, is stalling.
constexpr std::size_t least_bytes_per_millisecond = 256;

} // namespace

void socket_connection::read() {
    // A small remainder moves to the loop's buffer, and a large one is extended where it lies.
    const bool is_direct = !stage_ && !tls_;
    const bool in_place = is_direct && input_.size() > small_input;
    const std::size_t carried = is_direct && !in_place ? input_.size() : 0;
    const std::span<char> shared = loop_.read_buffer();
    const std::span<char> room = in_place ? input_.room(small_input) : shared.subspan(carried);

    const bool pressed = options_.budget && options_.budget->spent();
    const std::size_t usual_read = pressed && !overdrawn_ ? frugal_read : room.size();
    const std::size_t wanted = std::min(room.size(), stranger_ ? stranger_read : usual_read);
    const ssize_t size = recv(socket_.get(), room.data(), wanted, 0);
    if (size < 0) {
        if (errno != EAGAIN) {
            drop(last_system_error());
        }
        return;
    }
    peer_finished_ = size == 0;
    if (peer_finished_ && !accepted_ && tls_ && !transport_.encrypted) {
        end_session(std::string(tls_failure) + "it hung up, as a port without TLS does");
    }
    if (peer_finished_ || phase_ != phase::open) {
        return;
    }
    const std::chrono::milliseconds earned(size / least_bytes_per_millisecond);
    quiet_for_ -= pressed && counted_input_ > 0 ? std::min(quiet_for_, earned) : quiet_for_;
    const std::string_view arrived(room.data(), size);
    if (in_place) {
        input_.commit(size);
        serve_buffered();
    } else if (tls_) {
        decrypt(arrived);
        serve_buffered();
    } else if (stage_) {
        add_input(arrived);
        serve_buffered();
    } else {
        input_.bytes().copy(shared.data(), carried);
        input_.consume(carried);
        take({shared.data(), carried + size});
    }
    if (stranger_ && held_input() > max_stranger_bytes) {
        drop("the peer sent too much before it logged in");
    }
}

void socket_connection::decrypt(std::string_view wire) {
    if (accepted_ && !tls_->has_begun() && !tls_layer::is_greeting(wire)) {
        take_plain_text(wire);
        return;
    }
    try {
        input_buffer plain;
        tls_->decode(wire, stage_ ? plain : input_, output_.tail());
        if (stage_) {
            add_input(plain.bytes());
        }
    } catch (const error& failure) {
        end_session(failure.what());
        return;
    }
    peer_finished_ = tls_->peer_has_finished();
    if (!transport_.encrypted && tls_->is_established()) {
        transport_.encrypted = true;
        transport_.certificate_user = tls_->certificate_user();
        stranger_ = stranger_ && options_.logins;
    }
}

void socket_connection::take_plain_text(std::string_view wire) {
    if (!options_.takes_plain_text) {
        output_.tail() += options_.plain_text_refusal;
        end_session(std::string(tls_failure) + "it sent plain text");
        return;
    }
    output_.tail() += tls_->pending();
    tls_.reset();
    stranger_ = stranger_ && options_.logins;
    add_input(wire);
}

/// Until the stage has had what was buffered before it, later bytes must queue behind that.
void socket_connection::add_input(std::string_view arrived) {
    if (input_is_wrapped_) {
        decode(arrived);
    } else {
        input_.append(arrived);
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
        stage_->decode(wire, plain, below_stage());
    } catch (const error& failure) {
        end_session(failure.what());
    }
    input_.append(plain);
}

void socket_connection::encode(std::string_view more) {
    if (!is_open()) {
        return;
    }
    try {
        if (!unwrapped_.empty()) {
            stage_->encode(std::exchange(unwrapped_, {}), below_stage());
        }
        if (tls_) {
            tls_->encode(output_.tail(), more);
        }
    } catch (const error& failure) {
        end_session(failure.what());
    }
}

std::string& socket_connection::below_stage() {
    return tls_ ? tls_->pending() : output_.tail();
}

} // namespace troupe
