// Passwords and API tokens, and the forms in which they are stored.
#pragma once

#include <string>
#include <string_view>

namespace troupe::security {

/// Fit for a key.
std::string random_bytes(std::size_t count);

/// Salts it and hashes it with scrypt, which takes 32 MiB and tens of milliseconds. Throws `error`
/// (invalid_argument) if it is too short or too long.
std::string hash_password(std::string_view password);

/// As slow, even for a hash that `hash_password` did not make, such as none.
bool verify_password(std::string_view hash, std::string_view password);

/// Whether `hash_password` could have made it.
bool is_password_hash(std::string_view hash);

/// Changes whenever the password is set, and tells nothing about it.
std::string_view id_of_password(std::string_view hash);

/// `troupe_`, an id, `_` and 256 random bits.
std::string make_token();

/// Empty if the text has not the form of a token.
std::string_view id_of_token(std::string_view token);

std::string digest_of_token(std::string_view token);

/// Takes the same time wherever the two differ.
bool same_secret(std::string_view left, std::string_view right);

} // namespace troupe::security
