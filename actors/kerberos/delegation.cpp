#include "actors/kerberos/delegation.hpp"

#include <algorithm>
#include <array>

#include <openssl/hmac.h>
#include <openssl/sha.h>

#include "actors/security/secrets.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe::kerberos {
namespace {

constexpr std::size_t secret_size = 32;

stamp after(stamp start, std::chrono::milliseconds time) {
    return stamp{raw(start) + time.count()};
}

} // namespace

std::optional<token_key> next_token_key(const security_state& state, stamp now,
                                        std::chrono::milliseconds lifetime) {
    const auto in_use = std::min<std::chrono::milliseconds>(lifetime, std::chrono::days(1));
    const token_key* newest = state.token_keys.empty() ? nullptr : &state.token_keys.back();
    if (newest != nullptr && now < after(newest->made, in_use) &&
        after(now, lifetime) <= newest->expires) {
        return std::nullopt;
    }
    return token_key{.id = newest != nullptr ? newest->id + 1 : 1,
                     .secret = security::random_bytes(secret_size),
                     .made = now,
                     .expires = after(now, in_use + lifetime)};
}

hbase::token issue_token(const security_state& state, std::string user, stamp now,
                         std::chrono::milliseconds lifetime) {
    if (state.token_keys.empty()) {
        throw error(error_code::unavailable, "the node has no key for tokens yet; try again");
    }
    const token_key& key = state.token_keys.back();
    std::string identifier = hbase::encode_token_identifier(
        {.user = std::move(user),
         .key = key.id,
         .issued = now,
         .expires = std::min(after(now, lifetime), key.expires),
         .serial = load<std::uint32_t>(security::random_bytes(sizeof(std::uint32_t)).data())});
    std::string password = sign(key.secret, identifier);
    return {std::move(identifier), std::move(password)};
}

bool is_ahead(const hbase::token_claims& claims, const security_state& state) {
    return state.token_keys.empty() || claims.key > state.token_keys.back().id;
}

std::string password_of(const security_state& state, std::string_view identifier, stamp now) {
    const hbase::token_claims claims = hbase::decode_token_identifier(identifier);
    if (claims.expires <= now) {
        throw error(error_code::not_authenticated, "the token has expired; get a new one");
    }
    const auto key = std::ranges::find(state.token_keys, claims.key, &token_key::id);
    if (key == state.token_keys.end() || claims.expires > key->expires) {
        throw error(error_code::not_authenticated, "the token is not from this cluster");
    }
    return sign(key->secret, identifier);
}

std::string sign(std::string_view secret, std::string_view bytes) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> signature{};
    ensure(HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()),
                reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                signature.data(), nullptr) != nullptr,
           "OpenSSL has HMAC-SHA-256");
    return {signature.begin(), signature.end()};
}

} // namespace troupe::kerberos
