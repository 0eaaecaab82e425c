// One connection's SASL login, whatever wire carries its messages.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "actors/runtime/connection.hpp"
#include "actors/sasl/layer.hpp"
#include "protocol/model/catalog.hpp"
#include "protocol/model/error.hpp"
#include "protocol/model/principal.hpp"

namespace troupe {

class kerberos_service;

/// Room for a ticket with Active Directory's groups, within what a stranger may send.
inline constexpr std::size_t max_sasl_message_size = max_stranger_bytes - 16;

struct sasl_step {
    std::optional<std::string> challenge; ///< To send. The last step may have none.
    principal_ptr who{};                  ///< Null until the last step.
    sasl::agreement agreed{};
};

class sasl_login : public std::enable_shared_from_this<sasl_login> {
public:
    virtual ~sasl_login() = default;

    /// Takes the client's next message, and pauses the connection until `reply` has run, which may
    /// be within the call. After the last step the connection is trusted, and `reply` must see to
    /// the agreement. After a failure it is closed.
    void take(std::string_view response, callback<sasl_step> reply);

protected:
    sasl_login(connection_ptr link, std::string_view wire) : link_(std::move(link)), wire_(wire) {}

    /// Throws `error`, or sees to it that `finish` is called.
    virtual void advance(std::string_view response) = 0;

    /// For the audit log's record of a failure. Nothing if the desk has made that itself.
    virtual std::optional<std::string> claimed_user() const = 0;

    void finish(result<sasl_step> step);

    connection_ptr link_;
    std::string_view wire_;

private:
    callback<sasl_step> reply_;
};

using sasl_login_ptr = std::shared_ptr<sasl_login>;

/// GSSAPI, with at least that protection. `wire` is a constant, which names it in the audit log.
sasl_login_ptr make_ticket_login(connection_ptr link, kerberos_service& service,
                                 std::string_view wire, sasl::protection least);

/// DIGEST-MD5 with a delegation token. `newest` gives the node's catalog.
sasl_login_ptr make_token_login(connection_ptr link, kerberos_service& service,
                                std::string_view wire, std::function<catalog_ptr()> newest);

/// PLAIN with a password or an API token, which the connection's `login_desk` checks.
sasl_login_ptr make_secret_login(connection_ptr link, std::string_view wire);

} // namespace troupe
