#include "actors/client/engine/link_security.hpp"

#include "protocol/model/error.hpp"

namespace troupe::engine {

namespace {

void require(bool holds, const char* rule) {
    if (!holds) {
        throw error(error_code::invalid_argument, rule);
    }
}

} // namespace

link_security::link_security(const credentials& given) : kerberos(given.kerberos) {
    require(kerberos.empty() || (given.password.empty() && given.token.empty()),
            "give --kerberos or a secret, not both");
    require(given.password.empty() || given.token.empty(), "give a password or a token, not both");
    require(given.password.empty() || !given.user.empty(), "a password needs a user; give --user");
    require(given.user.empty() || !given.password.empty(),
            "a user is named only for a password; set TROUPE_PASSWORD, or give --password-file");
    tls_files files{.authority = given.authority};
    if (given.password.empty() && given.token.empty() && kerberos.empty()) {
        files.certificate = given.certificate;
        files.key = given.key;
    } else {
        login = {given.user, given.password + given.token};
    }
    if (given.tls || !given.authority.empty() || !given.certificate.empty() || !given.key.empty()) {
        tls = std::make_shared<tls_context>(tls_role::client, std::move(files));
    }
}

} // namespace troupe::engine
