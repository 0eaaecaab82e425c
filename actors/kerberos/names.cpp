#include "actors/kerberos/names.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe::kerberos {
namespace {

constexpr std::size_t max_name_size = 512;

[[noreturn]] void refuse(const std::string& reason) {
    throw error(error_code::access_denied, reason);
}

} // namespace

std::string short_name(std::string_view name, const std::vector<std::string>& realms) {
    const std::size_t at = name.find('@');
    const std::string_view local = name.substr(0, at);
    const std::string_view user = local.substr(0, local.find('/'));
    const auto is_odd = [](unsigned char letter) { return letter < ' ' || letter == '\\'; };
    if (user.empty() || name.size() > max_name_size || std::ranges::count(local, '/') > 1 ||
        std::ranges::any_of(name, is_odd)) {
        refuse(quote(name) + " has no short name; it must be USER@REALM or USER/HOST@REALM");
    }
    if (at != std::string_view::npos &&
        std::ranges::find(realms, name.substr(at + 1)) == realms.end()) {
        refuse(fmt::format("the realm of {} is not among the node's kerberos_realms", quote(name)));
    }
    return std::string(user);
}

principal_ptr act_as(principal_ptr who, std::string_view asked, const kerberos_options& options) {
    std::string user = asked.empty() ? who->user : short_name(asked, options.realms);
    if (user == who->user) {
        return who;
    }
    if (who->method != login_method::kerberos || !who->real_user.empty()) {
        refuse(fmt::format("{} may not act as {}: a proxy needs a Kerberos ticket of its own",
                           quote(who->user), quote(user)));
    }
    if (!options.proxies.contains({who->user, user}) &&
        !options.proxies.contains({who->user, "*"})) {
        refuse(fmt::format("{} may not act as {}: the node's kerberos_proxies do not allow it",
                           quote(who->user), quote(user)));
    }
    return std::make_shared<principal>(principal{.user = std::move(user),
                                                 .address = who->address,
                                                 .method = login_method::kerberos,
                                                 .real_user = who->user});
}

} // namespace troupe::kerberos
