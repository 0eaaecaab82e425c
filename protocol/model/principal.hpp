// Who asks. A connection makes one, and its requests share it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/model/ids.hpp"

namespace troupe {

/// How a user's name was proved.
enum class login_method : std::uint8_t {
    none,     ///< It was not: the name, if any, is what the client claims.
    internal, ///< A node's own work, which may do anything. No wire gives it.
    certificate,
    password,
    token,
    kerberos,
    delegation_token,
};

struct principal {
    std::string user;
    std::string address;
    login_method method = login_method::none;
    std::vector<std::string> groups; ///< Those that the login proved, beside the account's.
    std::string real_user;           ///< The proxy that acts for `user`, if one does.
    std::string credential;          ///< The id of the password or token that was shown.
    stamp expires{};                 ///< When the login ends. Zero for never.

    bool operator==(const principal&) const = default;
};

using principal_ptr = std::shared_ptr<const principal>;

const principal_ptr& internal_principal();

/// To whom a scanner belongs. Empty without a login.
inline std::string_view proven_user(const principal_ptr& who) {
    return who && who->method != login_method::none ? who->user : std::string_view();
}

} // namespace troupe
