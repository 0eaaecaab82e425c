// What comes before a connection's calls: the preamble, any SASL login, and the connection header.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "actors/gateway/hbase/calls.hpp"
#include "actors/kerberos/sasl_login.hpp"

namespace troupe::hbase {

/// Gives the caller its principal, its service and its writer.
class rpc_greeting : public std::enable_shared_from_this<rpc_greeting> {
public:
    explicit rpc_greeting(caller_ptr client) : client_(std::move(client)) {}

    /// As `session::receive`, until it is over.
    std::size_t receive(std::string_view input);

    bool is_over() const {
        return expected_ == expecting::nothing;
    }

    /// Why the client is not served, if it is not. It must hear this in the answers to its calls,
    /// since it drops the reason if the connection is refused.
    const std::optional<error>& refusal() const {
        return refusal_;
    }

private:
    enum class expecting : std::uint8_t { preamble, login, unwanted_login, header, nothing };

    void take_preamble(preamble kind);
    void answer_login(result<sasl_step> outcome);
    void take_header(const connection_header& header);
    principal_ptr identify(const std::string& claimed);
    void switch_to_aes(const std::string& transformation);

    caller_ptr client_;
    expecting expected_ = expecting::preamble;
    sasl_login_ptr login_;
    bool by_ticket_ = false;
    principal_ptr logged_in_;
    sasl::packet_stage* private_stage_ = nullptr; ///< The connection's, if it encrypts.
    std::optional<error> refusal_;
};

} // namespace troupe::hbase
