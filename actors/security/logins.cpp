#include "actors/security/logins.hpp"

#include "actors/security/secrets.hpp"
#include "protocol/model/error.hpp"
#include "protocol/model/security.hpp"

namespace troupe::security {

namespace {

const api_token* token_of(const catalog& contents, std::string_view id) {
    const auto& tokens = security_of(contents).tokens;
    const auto found = tokens.find(id);
    return found == tokens.end() ? nullptr : &found->second;
}

} // namespace

std::string_view password_hash_of(const catalog& contents, std::string_view user) {
    const auto& accounts = security_of(contents).accounts;
    const auto found = accounts.find(user);
    return found == accounts.end() ? std::string_view() : found->second.password_hash;
}

principal_ptr log_in_with_token(const catalog& contents, std::string_view token,
                                std::string address, stamp now) {
    const api_token* known = token_of(contents, id_of_token(token));
    if (known == nullptr || !same_secret(known->digest, digest_of_token(token))) {
        throw error(error_code::not_authenticated, "the token is wrong, or has been removed");
    }
    if (known->expires != stamp{} && known->expires <= now) {
        throw error(error_code::not_authenticated, "the token has expired; make another");
    }
    return std::make_shared<principal>(principal{.user = known->user,
                                                 .address = std::move(address),
                                                 .method = login_method::token,
                                                 .credential = std::string(id_of_token(token)),
                                                 .expires = known->expires});
}

bool still_valid(const catalog& contents, const principal& who) {
    if (who.method == login_method::password) {
        const std::string_view hash = password_hash_of(contents, who.user);
        return !hash.empty() && id_of_password(hash) == who.credential;
    }
    if (who.method == login_method::token) {
        const api_token* known = token_of(contents, who.credential);
        return known != nullptr && known->user == who.user;
    }
    return true;
}

} // namespace troupe::security
