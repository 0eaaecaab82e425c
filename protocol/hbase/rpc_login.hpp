// What a server sends on HBase's RPC while a client logs in. The client's SASL messages come after
// their length, between its preamble and its connection header.
#pragma once

#include <string>
#include <string_view>

namespace troupe::hbase {

/// Answers a client's first SASL message by telling it to go on without authentication.
void write_sasl_refusal(std::string& output);

void write_sasl_challenge(std::string& output, std::string_view challenge);

void write_sasl_failure(std::string& output, std::string_view java_class, std::string_view reason);

/// The answer to `preamble::security`.
std::string encode_server_principal(std::string_view name);

inline constexpr std::string_view aes_transformation = "AES/CTR/NoPadding";

struct aes_key {
    std::string_view key;
    std::string_view start;
};

/// Answers a connection header that names a cipher.
void write_aes_keys(std::string& output, aes_key to_client, aes_key from_client);

} // namespace troupe::hbase
