// The requests that `admin::access_control` carries. Passwords and tokens come already hashed.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "protocol/model/admin.hpp"
#include "protocol/model/security.hpp"

namespace troupe {

namespace access_call {

struct grant {
    user_permission given;
    bool merges = false; ///< Adds to the holder's rights on that very scope, or else replaces them.
};

/// Takes rights on that very scope: those that it names, or all if it names none.
struct revoke {
    user_permission taken;
};

/// Answered with `grants`: those on the cluster, on a namespace, or within a table.
struct list_grants {
    troupe::scope scope;
    std::string holder; ///< If not empty, only its grants and those of its groups.
};

/// Answered with `held`.
struct has_permissions {
    std::string user; ///< Empty for the caller.
    std::vector<permission> permissions;
};

/// What it leaves out stays as it is.
struct put_account {
    std::string name;
    bool is_new = false;
    std::optional<std::string> password_hash; ///< Empty for no password.
    std::optional<std::vector<std::string>> groups;
};

/// With its tokens and grants.
struct remove_account {
    std::string name;
};

/// Answered with `accounts`: all for an administrator, and otherwise the caller's own.
struct list_accounts {};

/// Answered with the caller's name and all its groups, as the one entry of `accounts`.
struct identify {};

struct add_token {
    std::string id;
    api_token token;
};

struct remove_token {
    std::string id;
};

/// For nodes alone. It is dropped unless its id is the highest, so that nodes that ask at once add
/// one key. The keys that had expired when it was made go.
struct add_token_key {
    token_key key;
};

} // namespace access_call

struct access_request {
    std::variant<access_call::grant, access_call::revoke, access_call::list_grants,
                 access_call::has_permissions, access_call::put_account,
                 access_call::remove_account, access_call::list_accounts, access_call::add_token,
                 access_call::remove_token, access_call::add_token_key, access_call::identify>
        call;

    bool is_question() const {
        return std::holds_alternative<access_call::list_grants>(call) ||
               std::holds_alternative<access_call::has_permissions>(call) ||
               std::holds_alternative<access_call::list_accounts>(call) ||
               std::holds_alternative<access_call::identify>(call);
    }
};

struct account_summary {
    std::string name;
    std::vector<std::string> groups;
    bool has_password = false;
    std::map<std::string, stamp> tokens; ///< When each expires, by its id.

    bool operator==(const account_summary&) const = default;
};

/// Empty for a change.
struct access_reply {
    std::vector<user_permission> grants;
    std::vector<bool> held;
    std::vector<account_summary> accounts;

    bool operator==(const access_reply&) const = default;
};

template <class Call>
admin::access_control access_control(Call call) {
    return {std::make_shared<const access_request>(access_request{std::move(call)})};
}

} // namespace troupe
