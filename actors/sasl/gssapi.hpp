// SASL's GSSAPI mechanism (RFC 4752), without its transport. The client presents a ticket; the
// server proves itself, if asked, and offers levels of protection; the client chooses one.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/sasl/kerberos.hpp"
#include "actors/sasl/layer.hpp"

namespace troupe::sasl {

inline constexpr std::string_view gssapi_mechanism = "GSSAPI";

/// Each step throws `error` if the login fails.
class gssapi_server {
public:
    explicit gssapi_server(protection least) : least_(least) {}

    /// The first step, which returns the first challenge. It alone blocks.
    std::string accept(const keytab& keys, std::string_view ticket);

    /// Returns the next challenge, or nothing once `agreed` holds.
    std::optional<std::string> step(std::string_view response);

    /// The principal, once `accept` has passed.
    const std::string& client() const {
        return context_->client();
    }

    /// Whom the client asked to act as. Empty if it did not.
    const std::string& acts_as() const {
        return acts_as_;
    }

    const agreement& agreed() const {
        return agreed_;
    }

private:
    std::string offer();

    protection least_;
    std::shared_ptr<kerberos_context> context_ = std::make_shared<kerberos_context>();
    bool offered_ = false;
    std::string acts_as_;
    agreement agreed_;
};

/// Each step throws `error` if the login fails.
class gssapi_client {
public:
    /// It chooses the first of `levels` that the server offers.
    explicit gssapi_client(std::vector<protection> levels) : levels_(std::move(levels)) {}

    /// The first step, as `kerberos_context::present_ticket`. It alone blocks.
    std::string start(const std::string& server, const std::string& host);

    /// Returns the response to send. It is the last one if `agreed` then has a value.
    std::string step(std::string_view challenge);

    const std::optional<agreement>& agreed() const {
        return agreed_;
    }

private:
    std::vector<protection> levels_;
    std::shared_ptr<kerberos_context> context_ = std::make_shared<kerberos_context>();
    bool server_proved_ = false;
    std::optional<agreement> agreed_;
};

} // namespace troupe::sasl
