#include "tests/kerberos/cyrus_client.hpp"

#include <sasl/sasl.h>

#include "protocol/model/bytes.hpp"
#include "tests/hbase/messages.hpp"

namespace troupe::testing {
namespace {

[[noreturn]] void refuse(const std::string& reason) {
    throw error(error_code::not_authenticated, reason);
}

/// The callbacks without a function make Cyrus ask through `sasl_interact_t`.
void start_library() {
    static const std::array<sasl_callback_t, 5> asked{{{SASL_CB_USER},
                                                       {SASL_CB_AUTHNAME},
                                                       {SASL_CB_PASS},
                                                       {SASL_CB_GETREALM},
                                                       {SASL_CB_LIST_END}}};
    static const int started = sasl_client_init(asked.data());
    ensure(started == SASL_OK, "Cyrus SASL starts");
}

} // namespace

void cyrus_client::disposer::operator()(sasl_conn* state) const {
    sasl_dispose(&state);
}

cyrus_client::cyrus_client(std::uint16_t port, sasl_wire wire, cyrus_login login)
    : socket(port), wire_(wire), login_(std::move(login)) {
    start_library();
    sasl_conn* made = nullptr;
    sasl_client_new("hbase", "localhost", nullptr, nullptr, nullptr, 0, &made);
    state_.reset(made);
    const bool encrypts = login_.level == sasl::protection::privacy;
    const sasl_ssf_t signs = login_.level == sasl::protection::integrity ? 1 : 0;
    const sasl_security_properties_t wanted{encrypts ? 2 : signs, encrypts ? 256 : signs, 65'536};
    sasl_setprop(made, SASL_SEC_PROPS, &wanted);

    const bool by_ticket = login_.mechanism == "GSSAPI";
    socket.send(wire == sasl_wire::thrift ? '\1' + framed(login_.mechanism)
                                          : std::string("HBas\0", 5) + (by_ticket ? 'Q' : 'R'));
    bool is_last = step(nullptr, first_message);
    send_message(first_message);
    while (!is_last) {
        const std::string challenge = receive_message();
        std::string response;
        is_last = step(&challenge, response);
        if (!is_last || !response.empty()) {
            send_message(response);
        }
    }
    if (wire == sasl_wire::thrift) {
        receive_message();
    }
}

bool cyrus_client::step(const std::string* challenge, std::string& response) {
    static const std::string nobody;
    sasl_interact_t* questions = nullptr;
    const char* bytes = nullptr;
    unsigned size = 0;
    int status = SASL_INTERACT;
    while (status == SASL_INTERACT) {
        for (auto* next = questions; next != nullptr && next->id != SASL_CB_LIST_END; ++next) {
            const std::string& answer = next->id == SASL_CB_AUTHNAME ? login_.user
                                        : next->id == SASL_CB_PASS   ? login_.password
                                                                     : nobody;
            next->result = answer.c_str();
            next->len = answer.size();
        }
        status = challenge == nullptr
                     ? sasl_client_start(state_.get(), login_.mechanism.c_str(), &questions, &bytes,
                                         &size, nullptr)
                     : sasl_client_step(state_.get(), challenge->data(), challenge->size(),
                                        &questions, &bytes, &size);
    }
    if (status != SASL_OK && status != SASL_CONTINUE) {
        refuse(sasl_errdetail(state_.get()));
    }
    response = size == 0 ? "" : std::string(bytes, size);
    return status == SASL_OK;
}

void cyrus_client::send_message(std::string_view bytes) {
    socket.send((wire_ == sasl_wire::thrift ? "\2" : "") + framed(bytes));
}

std::string cyrus_client::receive_message() {
    const std::string status = socket.receive(wire_ == sasl_wire::thrift ? 1 : 4);
    std::string bytes = receive_packet();
    if (status != "\2" && status != "\5" && status != big_endian(0, 4)) {
        refuse(bytes + ": " + receive_packet());
    }
    return bytes;
}

std::string cyrus_client::receive_packet() {
    const auto size = decode_counter(std::string(4, '\0') + socket.receive(4)).value_or(0);
    return size == 0 ? "" : socket.receive(size);
}

std::string cyrus_client::wrap(std::string_view plain) {
    if (login_.level == sasl::protection::authentication) {
        return wire_ == sasl_wire::thrift ? framed(plain) : std::string(plain);
    }
    constexpr std::size_t piece_size = 16 << 10;
    std::string wire;
    for (std::size_t done = 0; done < plain.size(); done += piece_size) {
        const std::string_view piece = plain.substr(done, piece_size);
        const char* bytes = nullptr;
        unsigned size = 0;
        ensure(sasl_encode(state_.get(), piece.data(), piece.size(), &bytes, &size) == SASL_OK,
               "Cyrus wraps a packet");
        wire.append(bytes, size);
    }
    return wire;
}

std::string cyrus_client::receive(std::size_t size) {
    const bool has_layer = login_.level != sasl::protection::authentication;
    if (!has_layer && wire_ == sasl_wire::hbase) {
        return socket.receive(size);
    }
    for (std::string packet; unread_.size() < size && !(packet = receive_packet()).empty();) {
        if (has_layer) {
            const std::string wire = framed(packet);
            const char* bytes = nullptr;
            unsigned length = 0;
            if (sasl_decode(state_.get(), wire.data(), wire.size(), &bytes, &length) != SASL_OK) {
                refuse(sasl_errdetail(state_.get()));
            }
            packet.assign(bytes, length);
        }
        unread_ += packet;
    }
    std::string taken = unread_.substr(0, size);
    unread_.erase(0, size);
    return taken;
}

} // namespace troupe::testing
