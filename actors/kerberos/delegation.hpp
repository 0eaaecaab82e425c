// Delegation tokens, with which a job's tasks log in as the user who started it. A token is an
// identifier, which is no secret, and a password: the identifier's signature by a key of the
// catalog. So any node can check one, and none is stored.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/hbase/tokens.hpp"
#include "protocol/model/security.hpp"

namespace troupe::kerberos {

/// The key to add before a token can be issued, unless the newest will do. A key signs for a day,
/// or for `lifetime` if that is less, and lasts until its last token has expired.
std::optional<token_key> next_token_key(const security_state& state, stamp now,
                                        std::chrono::milliseconds lifetime);

/// With the newest key, which it does not outlast. Throws `error` (unavailable) if there is none.
hbase::token issue_token(const security_state& state, std::string user, stamp now,
                         std::chrono::milliseconds lifetime);

/// Whether its key is newer than any in `state`.
bool is_ahead(const hbase::token_claims& claims, const security_state& state);

/// The password of a token that holds. Throws `error` (not_authenticated) for any other.
std::string password_of(const security_state& state, std::string_view identifier, stamp now);

/// HMAC-SHA-256.
std::string sign(std::string_view secret, std::string_view bytes);

} // namespace troupe::kerberos
