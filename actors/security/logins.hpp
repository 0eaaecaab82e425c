// Checks API tokens, and logins that were made earlier, against the catalog.
// Any thread may call these.
#pragma once

#include <string>
#include <string_view>

#include "protocol/model/catalog.hpp"
#include "protocol/model/principal.hpp"

namespace troupe::security {

/// Empty if the user has no account or no password.
std::string_view password_hash_of(const catalog& contents, std::string_view user);

/// Throws `error` (not_authenticated).
principal_ptr log_in_with_token(const catalog& contents, std::string_view token,
                                std::string address, stamp now);

/// False once the password that it showed has been changed, or its token or account removed. It
/// does not look at `expires`.
bool still_valid(const catalog& contents, const principal& who);

} // namespace troupe::security
