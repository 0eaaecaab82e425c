#include "actors/security/secrets.hpp"

#include <array>
#include <cstdint>

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include "protocol/model/digits.hpp"
#include "protocol/model/error.hpp"

namespace troupe::security {

namespace {

/// A hash is this, its salt, `$` and the key, in hexadecimal. The costs are scrypt's N, r and p.
constexpr std::string_view hash_prefix = "scrypt$32768,8,1$";
constexpr std::size_t salt_digits = 32;
constexpr std::size_t key_digits = 64;

constexpr std::size_t min_password_size = 8;
constexpr std::size_t max_password_size = 1024;

constexpr std::string_view token_prefix = "troupe_";
constexpr std::size_t id_digits = 12;

using key_bytes = std::array<unsigned char, key_digits / 2>;

const unsigned char* bytes_of(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

std::string random_digits(std::size_t count) {
    return to_hex(random_bytes(count / 2));
}

std::string hash_with(std::string_view salt, std::string_view password) {
    key_bytes key{};
    const int done = EVP_PBE_scrypt(password.data(), password.size(), bytes_of(salt), salt.size(),
                                    32768, 8, 1, 64 << 20, key.data(), key.size());
    if (done != 1) {
        throw error(error_code::busy, "there is no memory to hash a password; try again");
    }
    return fmt::format("{}{}${}", hash_prefix, salt, to_hex(key));
}

} // namespace

std::string random_bytes(std::size_t count) {
    std::string bytes(count, '\0');
    ensure(RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(count)) == 1,
           "the system gives random bytes");
    return bytes;
}

std::string hash_password(std::string_view password) {
    if (password.size() < min_password_size || password.size() > max_password_size) {
        throw error(
            error_code::invalid_argument,
            fmt::format("a password needs {} to {} bytes", min_password_size, max_password_size));
    }
    if (!id_of_token(password).empty()) {
        throw error(error_code::invalid_argument, "a password cannot have the form of a token");
    }
    return hash_with(random_digits(salt_digits), password);
}

bool verify_password(std::string_view hash, std::string_view password) {
    return same_secret(hash_with(id_of_password(hash), password), hash);
}

bool is_password_hash(std::string_view hash) {
    return hash.starts_with(hash_prefix) &&
           hash.size() == hash_prefix.size() + salt_digits + 1 + key_digits;
}

std::string_view id_of_password(std::string_view hash) {
    return is_password_hash(hash) ? hash.substr(hash_prefix.size(), salt_digits) : "none";
}

std::string make_token() {
    return fmt::format("{}{}_{}", token_prefix, random_digits(id_digits),
                       random_digits(key_digits));
}

std::string_view id_of_token(std::string_view token) {
    const bool has_form = token.starts_with(token_prefix) &&
                          token.size() == token_prefix.size() + id_digits + 1 + key_digits;
    return has_form ? token.substr(token_prefix.size(), id_digits) : std::string_view();
}

std::string digest_of_token(std::string_view token) {
    key_bytes digest{};
    SHA256(bytes_of(token), token.size(), digest.data());
    return to_hex(digest);
}

bool same_secret(std::string_view left, std::string_view right) {
    return left.size() == right.size() &&
           CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

} // namespace troupe::security
