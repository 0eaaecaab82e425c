// Logins by a ticket alone, which protect nothing that follows: HTTP's and the native port's.
#pragma once

#include <string>
#include <string_view>

#include "actors/login/login_desk.hpp"

namespace troupe {

struct ticket_outcome {
    principal_ptr who;
    std::string proof; ///< The node's, for a client that asked for it.
};

/// As `login_desk::by_secret`, for a ticket that is bare or in SPNEGO. The connection's node must
/// have Kerberos.
void log_in_by_ticket(const connection_ptr& link, std::string_view wire, std::string ticket,
                      callback<ticket_outcome> reply);

/// SPNEGO (RFC 4559), and the cookie that stands for it until this process ends, for an hour.
http_scheme make_negotiate_scheme();

} // namespace troupe
