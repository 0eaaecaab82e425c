// Finds out who sends an HTTP request, from its `Authorization` header or its certificate.
#pragma once

#include "actors/gateway/http/message.hpp"
#include "actors/login/login_desk.hpp"

namespace troupe::http {

/// For a connection that has a login desk. The reply may run within the call, or later on the loop.
void log_in(const connection_ptr& link, const request& asked, const callback<http_login>& reply);

/// The answer to a login that has failed, with the schemes that the connection may try.
response refusal_of_login(const connection& link, const error& failure);

} // namespace troupe::http
