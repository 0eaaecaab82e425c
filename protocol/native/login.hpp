// What a client sends when the node answers its preface with `not_authenticated`.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace troupe::native {

/// Room for a ticket with Active Directory's groups.
inline constexpr std::size_t max_login_frame = 64 << 10;

struct login {
    std::string user;     ///< May be empty with a token.
    std::string secret;   ///< A password or a token.
    std::string ticket{}; ///< Kerberos's, in the place of both.
};

/// Appends a frame with the id zero.
void encode(std::string& to, const login& shown);

/// Takes one whole frame. Throws `error` if it is malformed.
login decode_login(std::string_view frame);

} // namespace troupe::native
