#include "actors/kerberos/negotiate.hpp"

#include <algorithm>
#include <chrono>
#include <map>

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "actors/kerberos/delegation.hpp"
#include "actors/kerberos/service.hpp"
#include "actors/runtime/host_name.hpp"
#include "actors/security/secrets.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe {
namespace {

/// Hadoop's clients know the cookie by this name.
constexpr std::string_view cookie_start = "hadoop.auth=";
constexpr std::chrono::milliseconds cookie_lifetime = std::chrono::hours(1);
constexpr std::size_t secret_size = 32;
constexpr std::string_view signature_mark = "&s=";

/// A cookie that may have been overheard is good only from the host that it was given to.
std::string signature_of(const std::string& secret, std::string_view claims,
                         const connection& link) {
    const std::string host = link.transport().encrypted ? "" : host_part(link.peer_address());
    return absl::WebSafeBase64Escape(kerberos::sign(secret, fmt::format("{} {}", host, claims)));
}

/// Hadoop's clients insist on these fields.
std::string make_cookie(const std::string& secret, const std::string& user,
                        const connection& link) {
    const std::string claims =
        fmt::format("u={0}&p={0}&t=kerberos&e={1}", absl::WebSafeBase64Escape(user),
                    raw(wall_clock()) + cookie_lifetime.count());
    return fmt::format(R"({}"{}{}{}"; Path=/; HttpOnly; SameSite=Strict{})", cookie_start, claims,
                       signature_mark, signature_of(secret, claims, link),
                       link.transport().encrypted ? "; Secure" : "");
}

principal_ptr read_cookie(const std::string& secret, std::string_view cookies,
                          const connection& link) {
    const std::size_t start = cookies.find(cookie_start);
    if (start == std::string_view::npos) {
        return nullptr;
    }
    std::string value(cookies.substr(start + cookie_start.size()));
    value.resize(std::min(value.find(';'), value.size()));
    std::erase(value, '"');
    const std::size_t mark = value.rfind(signature_mark);
    const std::string claims = value.substr(0, mark);
    if (mark == std::string::npos ||
        !security::same_secret(value.substr(mark + signature_mark.size()),
                               signature_of(secret, claims, link))) {
        return nullptr;
    }
    std::map<std::string, std::string> fields;
    for (const absl::string_view each : absl::StrSplit(claims, '&')) {
        const std::pair<std::string, std::string> field = absl::StrSplit(each, '=');
        fields.insert(field);
    }
    principal who{.address = link.peer_address(), .method = login_method::kerberos};
    absl::WebSafeBase64Unescape(fields["u"], &who.user);
    return std::stoll(fields["e"]) > raw(wall_clock()) ? std::make_shared<principal>(std::move(who))
                                                       : nullptr;
}

void negotiate(const std::string& secret, const connection_ptr& link,
               const std::string& credentials, callback<http_login> reply) {
    std::string ticket;
    absl::Base64Unescape(credentials, &ticket); // What is not base64 is refused as an empty ticket.
    log_in_by_ticket(
        link, "http", std::move(ticket),
        [secret, link, reply = std::move(reply)](const result<ticket_outcome>& outcome) {
            reply(attempt([&] {
                const auto& [who, proof] = outcome.value();
                return http_login{who,
                                  proof.empty() ? "" : "Negotiate " + absl::Base64Escape(proof),
                                  make_cookie(secret, who->user, *link)};
            }));
        });
}

} // namespace

void log_in_by_ticket(const connection_ptr& link, std::string_view wire, std::string ticket,
                      callback<ticket_outcome> reply) {
    const auto context = std::make_shared<sasl::kerberos_context>();
    kerberos_of(*link)->with_keys(
        *link,
        [context, ticket = std::move(ticket)](const sasl::keytab& keys) {
            return context->accept(keys, ticket);
        },
        [context, link, wire, reply = std::move(reply)](const result<std::string>& proof) {
            auto outcome = attempt([&] {
                const std::string& accepted = proof.value();
                return ticket_outcome{kerberos_of(*link)->user_of(context->client(), *link),
                                      accepted};
            });
            if (outcome.ok()) {
                link->trust();
            } else {
                link->logins()->record_failure(*link, wire, context->client(), outcome.error());
            }
            reply(std::move(outcome));
        });
}

http_scheme make_negotiate_scheme() {
    const std::string secret = security::random_bytes(secret_size);
    return {"Negotiate", std::bind_front(negotiate, secret), std::bind_front(read_cookie, secret)};
}

} // namespace troupe
