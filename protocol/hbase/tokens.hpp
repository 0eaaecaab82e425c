// Delegation tokens as HBase's clients hold them, and the answers of `AuthenticationService`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "protocol/model/ids.hpp"

namespace troupe {
struct principal;
}

namespace troupe::hbase {

struct endpoint_answer;

struct token_claims {
    std::string user;
    std::int32_t key = 0;
    stamp issued{};
    stamp expires{};
    std::uint64_t serial = 0;
};

struct token {
    std::string identifier; ///< Its claims, encoded.
    std::string password;
};

std::string encode_token_identifier(const token_claims& claims);

/// Throws `error` (invalid_argument) if it is malformed.
token_claims decode_token_identifier(std::string_view identifier);

/// Clients pick the token for a connection by the cluster's id.
endpoint_answer encode_token_answer(const token& issued, std::string_view cluster_id);

endpoint_answer encode_who_am_i(const principal& who);

} // namespace troupe::hbase
