#include "actors/gateway/hbase/rpc_greeting.hpp"

#include <absl/strings/match.h>

#include "actors/kerberos/service.hpp"
#include "actors/login/login_desk.hpp"
#include "actors/sasl/keyed_layers.hpp"
#include "actors/security/secrets.hpp"
#include "protocol/hbase/rpc_login.hpp"

namespace troupe::hbase {
namespace {

constexpr std::string_view wire_name = "hbase";
constexpr std::size_t max_header_size = 1 << 20;

sasl::layer_keys fresh_aes_keys() {
    constexpr std::size_t size = 16;
    const std::string key = security::random_bytes(size);
    return {key, key, security::random_bytes(size)};
}

} // namespace

std::size_t rpc_greeting::receive(std::string_view input) {
    if (expected_ == expecting::preamble) {
        if (input.size() < preamble_size) {
            return 0;
        }
        take_preamble(decode_preamble(input.substr(0, preamble_size)));
        return preamble_size;
    }
    std::string_view rest = input;
    const auto message = sasl::take_packet(
        rest, expected_ == expecting::login ? max_sasl_message_size : max_header_size);
    if (!message) {
        return 0;
    }
    if (expected_ == expecting::login) {
        login_->take(*message, std::bind_front(&rpc_greeting::answer_login, shared_from_this()));
    } else if (expected_ == expecting::unwanted_login) {
        expected_ = expecting::header;
    } else {
        take_header(decode_connection_header(*message));
    }
    return input.size() - rest.size();
}

void rpc_greeting::take_preamble(preamble kind) {
    const connection_ptr& link = client_->link;
    kerberos_service* const kerberos = kerberos_of(*link);
    if (kind == preamble::simple) {
        expected_ = expecting::header;
    } else if (kind == preamble::registry) {
        client_->respond(no_call, encode_cluster_id(*client_->gateway->names()));
        link->close();
    } else if (kind == preamble::security && kerberos != nullptr) {
        client_->respond(no_call, encode_server_principal(kerberos->options().principal));
    } else if (kind == preamble::security) {
        client_->fail(no_call, {exceptions::security_not_enabled, "this node has no Kerberos"});
    } else if (kerberos == nullptr) {
        write_sasl_refusal(link->output());
        expected_ = expecting::unwanted_login;
    } else if (kind == preamble::other_sasl) {
        throw error(error_code::unsupported,
                    "this node's SASL mechanisms are Kerberos and delegation tokens");
    } else {
        by_ticket_ = kind == preamble::kerberos;
        login_ =
            by_ticket_
                ? make_ticket_login(link, *kerberos, wire_name, kerberos->least_protection(*link))
                : make_token_login(link, *kerberos, wire_name, [gateway = client_->gateway] {
                      return gateway->node().catalog();
                  });
        expected_ = expecting::login;
    }
}

void rpc_greeting::answer_login(result<sasl_step> outcome) {
    connection& link = *client_->link;
    if (!outcome.ok()) {
        // The client answers this class by getting a new ticket and trying again.
        const bool may_pass = by_ticket_ && outcome.error().code() != error_code::access_denied;
        write_sasl_failure(link.output(),
                           may_pass ? "javax.security.sasl.SaslException"
                                    : java_exception(outcome.error()).class_name(),
                           outcome.error().what());
        return;
    }
    sasl_step& step = outcome.value();
    if (step.challenge) {
        write_sasl_challenge(link.output(), *step.challenge);
    }
    if (!step.who) {
        return;
    }
    logged_in_ = std::move(step.who);
    login_ = nullptr;
    expected_ = expecting::header;
    if (step.agreed.layer) {
        auto packets = std::make_unique<sasl::packet_stage>(
            step.agreed, frame_length_size + client_->gateway->node().limits().max_request_size);
        private_stage_ = step.agreed.level == sasl::protection::privacy ? packets.get() : nullptr;
        link.wrap(std::move(packets));
    }
}

void rpc_greeting::take_header(const connection_header& header) {
    client_->service = header.service;
    client_->writer = response_writer(header);
    expected_ = expecting::nothing;
    if (private_stage_ != nullptr && !header.cipher.empty()) {
        switch_to_aes(header.cipher);
    }
    try {
        client_->principal = identify(header.user);
    } catch (const error& failure) {
        refusal_ = failure;
    }
}

principal_ptr rpc_greeting::identify(const std::string& claimed) {
    connection& link = *client_->link;
    if (link.logins() == nullptr) {
        return std::make_shared<principal>(principal{claimed, link.peer_address()});
    }
    if (logged_in_) {
        return act_as(link, logged_in_, claimed);
    }
    // The name in the header is then merely that of the client's process.
    if (principal_ptr who = link.logins()->by_certificate(link)) {
        return who;
    }
    const error failure(
        error_code::not_authenticated,
        kerberos_of(link) != nullptr
            ? "authentication is required: set hbase.security.authentication and "
              "hadoop.security.authentication to kerberos, and get a ticket"
            : "authentication is required: connect by TLS with a user's certificate");
    link.logins()->record_failure(link, wire_name, claimed, failure);
    throw error(failure);
}

void rpc_greeting::switch_to_aes(const std::string& transformation) {
    if (!absl::EqualsIgnoreCase(transformation, aes_transformation.data())) {
        throw error(error_code::unsupported,
                    "the cipher " + quote(transformation) +
                        " is not supported; unset "
                        "hbase.rpc.crypto.encryption.aes.cipher.transform");
    }
    const sasl::layer_keys sending = fresh_aes_keys();
    const sasl::layer_keys taking = fresh_aes_keys();
    private_stage_->replace_after_next_packet(sasl::make_aes_layer(sending, taking));
    write_aes_keys(client_->link->output(), {sending.sealing, sending.start},
                   {taking.sealing, taking.start});
}

} // namespace troupe::hbase
