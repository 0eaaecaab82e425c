#include "actors/runtime/tls_layer.hpp"

#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "actors/runtime/connection.hpp"
#include "actors/runtime/openssl.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

/// What OpenSSL takes for its socket, during one call.
struct wire_ends {
    std::string_view input;
    std::string* output = nullptr;
};

int read_wire(BIO* wire, char* to, std::size_t room, std::size_t* size) {
    std::string_view& input = static_cast<wire_ends*>(BIO_get_data(wire))->input;
    BIO_clear_retry_flags(wire);
    if (input.empty()) {
        BIO_set_retry_read(wire);
        return 0;
    }
    *size = input.copy(to, room);
    input.remove_prefix(*size);
    return 1;
}

int write_wire(BIO* wire, const char* bytes, std::size_t size, std::size_t* written) {
    static_cast<wire_ends*>(BIO_get_data(wire))->output->append(bytes, size);
    *written = size;
    return 1;
}

const BIO_METHOD* wire_method() {
    static const BIO_METHOD* const method = [] {
        BIO_METHOD* made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "connection");
        BIO_meth_set_read_ex(made, read_wire);
        BIO_meth_set_write_ex(made, write_wire);
        BIO_meth_set_ctrl(made, [](BIO*, int command, long, void*) -> long {
            return command == BIO_CTRL_FLUSH ? 1 : 0;
        });
        return made;
    }();
    return method;
}

/// An error that other code has left on this thread would pass for the connection's.
void forget_errors() {
    if (ERR_peek_error() != 0) {
        ERR_clear_error();
    }
}

void expect_host(SSL* session, const std::string& host) {
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) != 1) {
        openssl::require(SSL_set1_host(session, host.c_str()) == 1 &&
                             SSL_set_tlsext_host_name(session, host.c_str()) == 1,
                         "TLS cannot name the host");
    }
}

} // namespace

struct tls_layer::state {
    wire_ends ends;
    owned<SSL, SSL_free> session;
    std::size_t handshake_bytes = 0;
    bool established = false;
    bool failed = false;
    bool peer_finished = false;
};

tls_layer::tls_layer(std::shared_ptr<tls_context> context, std::string host)
    : context_(std::move(context)), host_(std::move(host)) {}

tls_layer::~tls_layer() = default;

void tls_layer::begin() {
    auto made = std::make_unique<state>();
    made->session.reset(SSL_new(context_->current().get()));
    SSL* session = made->session.get();
    BIO* wire = session != nullptr ? BIO_new(wire_method()) : nullptr;
    openssl::require(wire != nullptr, "cannot start TLS");
    BIO_set_data(wire, &made->ends);
    BIO_set_init(wire, 1);
    SSL_set_bio(session, wire, wire);
    if (host_.empty()) {
        SSL_set_accept_state(session);
    } else {
        expect_host(session, host_);
        SSL_set_connect_state(session);
    }
    state_ = std::move(made);
}

void tls_layer::shake_hands() {
    const std::size_t offered = state_->ends.input.size();
    const int returned = SSL_do_handshake(state_->session.get());
    state_->established = returned == 1;
    check_result(returned);
    state_->handshake_bytes += offered - state_->ends.input.size();
    if (state_->handshake_bytes > max_stranger_bytes) {
        fail("the handshake is too long");
    }
}

void tls_layer::decode(std::string_view wire, input_buffer& plain, std::string& answer) {
    if (!state_) {
        begin();
    }
    state_->ends = {wire, &answer};
    forget_errors();
    if (!state_->established) {
        shake_hands();
    }
    SSL* session = state_->session.get();
    while (state_->established && !state_->peer_finished) {
        const std::size_t expected = state_->ends.input.size() + SSL_pending(session);
        if (expected == 0) {
            break;
        }
        const std::span<char> room = plain.room(expected);
        std::size_t size = 0;
        if (const int returned = SSL_read_ex(session, room.data(), room.size(), &size);
            returned != 1) {
            check_result(returned);
        }
        plain.commit(size);
    }
}

void tls_layer::encode(std::string& wire, std::string_view more) {
    if (!state_ && !host_.empty()) {
        begin();
        state_->ends.output = &wire;
        forget_errors();
        shake_hands();
    }
    if (!is_established()) {
        pending_ += more;
        return;
    }
    state_->ends.output = &wire;
    const std::size_t size = pending_.size() + more.size();
    wire.reserve(wire.size() + size + (size / 256));
    write(pending_);
    pending_.clear();
    write(more);
}

void tls_layer::write(std::string_view plain) {
    std::size_t written = 0;
    if (!plain.empty() &&
        SSL_write_ex(state_->session.get(), plain.data(), plain.size(), &written) != 1) {
        fail(openssl::take_error());
    }
}

void tls_layer::finish(std::string& wire) {
    if (is_established()) {
        state_->ends = {{}, &wire};
        SSL_shutdown(state_->session.get());
        ERR_clear_error();
    }
}

void tls_layer::check_result(int returned) {
    const SSL* session = state_->session.get();
    const int outcome = SSL_get_error(session, returned);
    if (outcome == SSL_ERROR_NONE || outcome == SSL_ERROR_WANT_READ) {
        return;
    }
    if (state_->established && outcome == SSL_ERROR_ZERO_RETURN) {
        state_->peer_finished = true;
        return;
    }
    const std::string reason = openssl::take_error();
    const long verdict = SSL_get_verify_result(session);
    fail(verdict == X509_V_OK ? reason
                              : fmt::format("its certificate is refused: {}",
                                            X509_verify_cert_error_string(verdict)));
}

void tls_layer::fail(std::string_view reason) {
    state_->failed = true;
    throw error(error_code::connection_lost, fmt::format("{}{}", tls_failure, reason));
}

bool tls_layer::is_established() const {
    return state_ && state_->established && !state_->failed;
}

bool tls_layer::peer_has_finished() const {
    return state_ && state_->peer_finished;
}

std::string tls_layer::certificate_user() const {
    const X509* shown = SSL_get0_peer_certificate(state_->session.get());
    if (shown == nullptr ||
        openssl::subject_field(*shown, NID_organizationalUnitName) == node_unit) {
        return {};
    }
    return openssl::subject_field(*shown, NID_commonName);
}

} // namespace troupe
