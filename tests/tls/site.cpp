#include "tests/tls/site.hpp"

#include <filesystem>
#include <fstream>
#include <stdexcept>

#include <fmt/core.h>

#include "cli/secure/bundles.hpp"

namespace troupe::testing {

site::site() {
    if (const auto made = run_troupe({"secure", path(""), "--node", "127.0.0.1"});
        made.status != 0) {
        throw std::runtime_error(made.output);
    }
}

std::string site::write(const std::string& name, const std::string& text) const {
    std::ofstream(path("next")) << text;
    std::filesystem::rename(path("next"), path(name));
    return path(name);
}

secure::identity site::authority() const {
    return secure::issuer::read(path("authority")).authority;
}

tls_files site::node() const {
    return {path("authority/ca.pem"), path("nodes/127.0.0.1/node.pem"),
            path("nodes/127.0.0.1/node.key")};
}

tls_files site::administrator() const {
    return {path("authority/ca.pem"), path("users/admin/user.pem"), path("users/admin/user.key")};
}

tls_files site::nobody() const {
    return {path("authority/ca.pem")};
}

tls_files site::holding(const std::string& name, const secure::identity& own) const {
    return {path("authority/ca.pem"), write(name + ".pem", own.certificate),
            write(name + ".key", own.key)};
}

tls_files site::expired_user() const {
    return holding("expired", secure::issue_for_user(authority(), "admin", std::chrono::days(-1)));
}

tls_files site::foreign_user() const {
    const std::chrono::days lasts(1);
    return holding("foreign",
                   secure::issue_for_user(secure::make_authority(lasts), "admin", lasts));
}

std::string settings_for(const tls_files& node) {
    return fmt::format("ca = '{}'\ncert = '{}'\ncert_key = '{}'\nsuperusers = 'admin, deputy'\n",
                       node.authority, node.certificate, node.key);
}

credentials credentials_of(const tls_files& user) {
    return {.authority = user.authority, .certificate = user.certificate, .key = user.key};
}

} // namespace troupe::testing
