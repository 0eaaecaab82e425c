#include "actors/sasl/gssapi.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <arpa/inet.h>
#include <fmt/core.h>

#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe::sasl {
namespace {

constexpr unsigned all_levels = 7;

class kerberos_layer final : public layer {
public:
    kerberos_layer(std::shared_ptr<kerberos_context> context, bool encrypts)
        : context_(std::move(context)), encrypts_(encrypts) {}

    void wrap(std::string_view plain, std::string& packet) override {
        context_->wrap(plain, encrypts_, packet);
    }

    void unwrap(std::string_view packet, std::string& plain) override {
        context_->unwrap(packet, encrypts_, plain);
    }

private:
    std::shared_ptr<kerberos_context> context_;
    bool encrypts_;
};

/// The offer, and the choice that answers it.
struct terms {
    unsigned levels = 0;
    std::size_t packet_size = 0;
    std::string acts_as;
};

std::string write_terms(kerberos_context& context, unsigned levels) {
    const bool has_packets = levels != static_cast<unsigned>(protection::authentication);
    std::string plain;
    append_length(plain, (levels << 24) | (has_packets ? asked_packet_size : 0));
    std::string message;
    context.wrap(plain, false, message);
    return message;
}

terms read_terms(kerberos_context& context, std::string_view message) {
    std::string plain;
    context.unwrap(message, false, plain);
    checked_reader in(plain);
    const std::uint32_t word = ntohl(load<std::uint32_t>(in.take(4).data()));
    return {word >> 24, word & 0xff'ffff, std::string(in.rest())};
}

agreement agree(std::shared_ptr<kerberos_context> context, protection level, const terms& peer) {
    if (level == protection::authentication) {
        return {};
    }
    return {level,
            std::make_shared<kerberos_layer>(std::move(context), level == protection::privacy),
            peer.packet_size};
}

unsigned levels_from(protection least) {
    return all_levels & ~(static_cast<unsigned>(least) - 1);
}

} // namespace

std::string gssapi_server::accept(const keytab& keys, std::string_view ticket) {
    std::string proof = context_->accept(keys, ticket);
    return proof.empty() ? offer() : proof;
}

std::string gssapi_server::offer() {
    offered_ = true;
    return write_terms(*context_, levels_from(least_));
}

std::optional<std::string> gssapi_server::step(std::string_view response) {
    if (!offered_) {
        return offer();
    }
    const terms choice = read_terms(*context_, response);
    if (!std::has_single_bit(choice.levels) || (choice.levels & levels_from(least_)) == 0) {
        throw error(
            error_code::not_authenticated,
            fmt::format("the client must choose one protection, {} or more", name_of(least_)));
    }
    acts_as_ = choice.acts_as;
    agreed_ = agree(context_, static_cast<protection>(choice.levels), choice);
    return std::nullopt;
}

std::string gssapi_client::start(const std::string& server, const std::string& host) {
    return context_->present_ticket(server, host);
}

std::string gssapi_client::step(std::string_view challenge) {
    if (!std::exchange(server_proved_, true)) {
        context_->check_proof(challenge);
        return {};
    }
    const terms offer = read_terms(*context_, challenge);
    const auto chosen = std::ranges::find_if(levels_, [&](protection level) {
        return (offer.levels & static_cast<unsigned>(level)) != 0;
    });
    if (chosen == levels_.end()) {
        throw error(error_code::not_authenticated,
                    "the server offers no protection that this client accepts");
    }
    agreed_ = agree(context_, *chosen, offer);
    return write_terms(*context_, static_cast<unsigned>(*chosen));
}

} // namespace troupe::sasl
