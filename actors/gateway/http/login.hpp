// Finds out who sends an HTTP request, from its `Authorization` header, its certificate or a
// cookie.
#pragma once

#include "actors/gateway/http/message.hpp"
#include "actors/login/login_desk.hpp"

namespace troupe::http {

/// For a connection that has a login desk. It heeds a proxy's `doAs` parameter. The reply may run
/// within the call, or later on the loop.
void log_in(const connection_ptr& link, const request& asked, const callback<http_login>& reply);

/// What a login adds to its request's response.
std::vector<field> headers_of(const http_login& login);

/// The answer to a login that has failed, with the schemes that the connection may try.
response refusal_of_login(const connection& link, const error& failure);

} // namespace troupe::http
