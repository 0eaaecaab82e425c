// Where a node's gateways learn who is at the other end of a connection. One serves all the loops.
// A login makes the connection trusted, and a failed one goes to the audit log.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "actors/runtime/connection.hpp"
#include "protocol/model/error.hpp"
#include "protocol/model/principal.hpp"

namespace troupe {

class kerberos_service;

struct http_login {
    principal_ptr who;
    std::string answer{}; ///< For the response's `WWW-Authenticate`, if the scheme has one.
    std::string cookie{}; ///< For its `Set-Cookie`.
};

/// A way to log in by the `Authorization` header, beside `Basic` and `Bearer`.
struct http_scheme {
    std::string name;
    /// Gets what follows the name. It answers on the connection's loop, and not within the call.
    std::function<void(const connection_ptr&, std::string, callback<http_login>)> log_in;
    /// Gets a `Cookie` header. Null unless that holds a cookie of this scheme that is still good.
    std::function<principal_ptr(std::string_view, const connection&)> by_cookie{};
};

class login_desk {
public:
    virtual ~login_desk() = default;

    /// Null unless the peer has shown a user's certificate.
    virtual principal_ptr by_certificate(connection& link) = 0;

    /// The secret is the user's password, or a token, for which the user may be empty. It is
    /// refused unless the transport is private. The reply runs later on the connection's loop, with
    /// `not_authenticated` for a wrong secret and `busy` for too many tries. `wire` is a constant,
    /// for the audit log.
    virtual void by_secret(connection_ptr link, std::string_view wire, std::string user,
                           std::string secret, callback<principal_ptr> reply) = 0;

    /// For a login that fails elsewhere. `user` is the name that was claimed, if any.
    virtual void record_failure(const connection& link, std::string_view wire,
                                std::string_view user, const error& failure) = 0;

    // These are set before the ports open.
    std::shared_ptr<kerberos_service> kerberos; ///< Null without Kerberos.
    std::vector<http_scheme> http_schemes;
};

} // namespace troupe
