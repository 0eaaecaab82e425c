#include "actors/gateway/http/login.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <absl/strings/escaping.h>
#include <absl/strings/match.h>

#include "actors/kerberos/service.hpp"

namespace troupe::http {

namespace {

error refusal(const std::string& message) {
    return {error_code::not_authenticated, message};
}

void by_secret(const connection_ptr& link, std::string user, std::string secret,
               const callback<http_login>& reply) {
    link->logins()->by_secret(link, "http", std::move(user), std::move(secret),
                              [reply](const result<principal_ptr>& who) {
                                  reply(who.ok() ? result(http_login{who.value()})
                                                 : result<http_login>(who.error()));
                              });
}

void by_basic(const connection_ptr& link, const std::string& credentials,
              const callback<http_login>& reply) {
    std::string pair;
    const std::size_t colon = absl::Base64Unescape(credentials, &pair) ? pair.find(':') : pair.npos;
    if (colon == pair.npos) {
        reply(refusal("Basic credentials are USER:PASSWORD in base64"));
    } else {
        by_secret(link, pair.substr(0, colon), pair.substr(colon + 1), reply);
    }
}

principal_ptr by_cookie(const connection& link, const request& asked) {
    const auto cookies = asked.header("Cookie");
    for (const http_scheme& each : link.logins()->http_schemes) {
        if (auto who = cookies && each.by_cookie ? each.by_cookie(*cookies, link) : nullptr) {
            return who;
        }
    }
    return nullptr;
}

/// Empty unless a proxy names one. A broken query is left for the handler to refuse.
std::string user_of_proxy(const request& asked) {
    if (const auto query = attempt([&] { return parameters(asked.query); }); query.ok()) {
        for (const field& each : query.value().fields()) {
            if (absl::EqualsIgnoreCase(each.name, "doAs")) {
                return each.value;
            }
        }
    }
    return {};
}

void identify(const connection_ptr& link, const request& asked, const callback<http_login>& reply) {
    login_desk& desk = *link->logins();
    const auto header = asked.header("Authorization");
    if (!header) {
        if (principal_ptr who = desk.by_certificate(*link)) {
            reply(http_login{std::move(who)});
        } else if (principal_ptr known = by_cookie(*link, asked)) {
            reply(http_login{std::move(known)});
        } else {
            reply(refusal("this node needs a login"));
        }
        return;
    }
    const std::string scheme(header->substr(0, header->find(' ')));
    std::string credentials(
        header->substr(std::min(header->find_first_not_of(' ', scheme.size()), header->size())));
    const auto further = std::ranges::find_if(desk.http_schemes, [&](const http_scheme& each) {
        return absl::EqualsIgnoreCase(each.name, scheme);
    });
    if (absl::EqualsIgnoreCase(scheme, "Basic")) {
        by_basic(link, credentials, reply);
    } else if (absl::EqualsIgnoreCase(scheme, "Bearer")) {
        by_secret(link, {}, std::move(credentials), reply);
    } else if (further != desk.http_schemes.end()) {
        further->log_in(link, std::move(credentials), reply);
    } else {
        // It is not quoted, since it may be a secret that was sent without a scheme.
        reply(refusal("the Authorization header names no scheme that this node takes"));
    }
}

} // namespace

void log_in(const connection_ptr& link, const request& asked, const callback<http_login>& reply) {
    identify(link, asked, [link, reply, user = user_of_proxy(asked)](result<http_login> login) {
        reply(attempt([&] {
            login.value().who = act_as(*link, login.value().who, user);
            return std::move(login).value();
        }));
    });
}

std::vector<field> headers_of(const http_login& login) {
    std::vector<field> headers{{"WWW-Authenticate", login.answer}, {"Set-Cookie", login.cookie}};
    std::erase_if(headers, [](const field& each) { return each.value.empty(); });
    return headers;
}

response refusal_of_login(const connection& link, const error& failure) {
    if (failure.code() == error_code::busy) {
        response answer = text_response(429, failure.what());
        answer.headers.push_back({"Retry-After", "1"});
        return answer;
    }
    if (failure.remedy() != remedy::fix_request || failure.code() == error_code::access_denied) {
        return error_response(failure);
    }
    response answer = text_response(401, failure.what());
    // Elsewhere a browser would ask for a password and send it in plain text.
    if (link.transport().is_private()) {
        answer.headers.push_back({"WWW-Authenticate", R"(Basic realm="Troupe", charset="UTF-8")"});
        answer.headers.push_back({"WWW-Authenticate", R"(Bearer realm="Troupe")"});
    }
    // Hadoop's clients look only at the last.
    for (const http_scheme& each : link.logins()->http_schemes) {
        answer.headers.push_back({"WWW-Authenticate", each.name});
    }
    return answer;
}

} // namespace troupe::http
