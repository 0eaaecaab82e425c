// The part of the catalog that no client sees: accounts, tokens, grants and signing keys.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "protocol/model/catalog.hpp"
#include "protocol/model/permission.hpp"

namespace troupe {

/// Needed for a password, a token or groups. A certificate or a ticket needs none.
struct account {
    std::string password_hash; ///< Empty if it has no password.
    std::vector<std::string> groups;

    bool operator==(const account&) const = default;
};

struct api_token {
    std::string user;
    std::string digest; ///< SHA-256 of the token.
    stamp expires{};    ///< Zero for never.

    bool operator==(const api_token&) const = default;
};

/// Signs delegation tokens.
struct token_key {
    std::int32_t id = 0;
    std::string secret;
    stamp made{};
    stamp expires{};

    bool operator==(const token_key&) const = default;
};

/// By scope, and then by user or `@group`. Neither map has an empty value.
using grant_map = std::map<scope, std::map<std::string, rights, std::less<>>>;

struct security_state {
    std::map<std::string, account, std::less<>> accounts;
    std::map<std::string, api_token, std::less<>> tokens; ///< By their ids, which are no secret.
    grant_map grants;
    /// Those on its table, when each snapshot was taken.
    std::map<std::string, grant_map, std::less<>> snapshot_grants;
    std::vector<token_key> token_keys; ///< The newest, with the highest id, comes last.

    bool operator==(const security_state&) const = default;
};

/// Lives as long as the catalog.
const security_state& security_of(const catalog& contents);

/// The entries for a scope and for those within it.
template <class Grants>
auto grants_within(Grants& grants, const scope& outer) {
    struct entries {
        decltype(grants.begin()) first, last;

        auto begin() const {
            return first;
        }

        auto end() const {
            return last;
        }
    };
    entries found{grants.lower_bound(outer), grants.lower_bound(outer)};
    while (found.last != grants.end() && outer.contains(found.last->first)) {
        ++found.last;
    }
    return found;
}

} // namespace troupe
