// Checks passwords and API tokens against the catalog. Any thread may call these.
#pragma once

#include <string>
#include <string_view>

#include "protocol/model/catalog.hpp"
#include "protocol/model/principal.hpp"

namespace troupe::security {

/// Too slow for an event loop. Throws `error` (not_authenticated), after the same time and with the
/// same words whether or not the user exists.
principal_ptr log_in_with_password(const catalog& contents, std::string user,
                                   std::string_view password, std::string address);

/// Throws `error` (not_authenticated).
principal_ptr log_in_with_token(const catalog& contents, std::string_view token,
                                std::string address, stamp now);

/// False once the password that it showed has been changed, or its token or account removed. It
/// does not look at `expires`.
bool still_valid(const catalog& contents, const principal& who);

} // namespace troupe::security
