// The server's side of SASL's DIGEST-MD5 mechanism (RFC 2831), without its transport. HBase's
// clients prove with it that they hold a delegation token.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "actors/sasl/layer.hpp"

namespace troupe::sasl {

/// Its three steps come in this order. Each throws `error` if the login fails.
class digest_server {
public:
    /// `nonce` must be fresh, random and printable, with no quote or backslash.
    digest_server(protection least, std::string nonce) : least_(least), nonce_(std::move(nonce)) {}

    std::string challenge() const;

    /// Returns the user that the client claims to be.
    std::string read_response(std::string_view response);

    /// Returns the server's own proof, which ends the login.
    std::string verify(std::string_view password);

    const agreement& agreed() const {
        return agreed_;
    }

private:
    std::string given(const std::string& name, std::string_view otherwise = {}) const;

    protection least_;
    std::string nonce_;
    std::map<std::string, std::string> response_;
    agreement agreed_;
};

} // namespace troupe::sasl
