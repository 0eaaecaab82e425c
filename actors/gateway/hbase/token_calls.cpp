#include "actors/gateway/hbase/token_calls.hpp"

#include "actors/kerberos/delegation.hpp"
#include "actors/kerberos/service.hpp"
#include "protocol/model/access_requests.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe::hbase {
namespace {

void get_token(const caller_ptr& client, callback<endpoint_answer> reply) {
    kerberos_service* const service = kerberos_of(*client->link);
    if (service == nullptr) {
        throw error(error_code::unsupported, "this node has no Kerberos, and so gives no tokens");
    }
    constexpr std::string_view action = "get_delegation_token";
    if (client->principal->method != login_method::kerberos) {
        const error refusal(error_code::access_denied,
                            "a delegation token is given only for a Kerberos ticket");
        service->audit().refused(*client->principal, action, refusal);
        throw error(refusal);
    }
    const std::chrono::milliseconds lifetime = service->options().token_lifetime;
    const auto issue = [=] {
        const catalog_ptr contents = client->gateway->node().catalog();
        const principal& who = *client->principal;
        const token issued =
            kerberos::issue_token(security_of(*contents), who.user, wall_clock(), lifetime);
        service->audit().acted(who, action, who.user, nullptr);
        return encode_token_answer(issued, contents->cluster_id);
    };
    const catalog_ptr contents = client->gateway->node().catalog();
    std::optional<token_key> key =
        kerberos::next_token_key(security_of(*contents), wall_clock(), lifetime);
    if (!key) {
        client->link->loop().post([issue, reply = std::move(reply)] { reply(attempt(issue)); });
        return;
    }
    client->gateway->node().administer(
        access_control(access_call::add_token_key{std::move(*key)}), internal_principal(),
        [issue, reply = std::move(reply)](const result<admin_reply>& added) {
            reply(added.ok() ? attempt(issue) : added.error());
        });
}

} // namespace

void run_token_call(const caller_ptr& client, std::string_view method,
                    callback<endpoint_answer> reply) {
    if (method == "GetAuthenticationToken") {
        get_token(client, std::move(reply));
    } else if (method == "WhoAmI") {
        client->link->loop().post(
            [client, reply = std::move(reply)] { reply(encode_who_am_i(*client->principal)); });
    } else {
        throw java_exception(exceptions::unknown_protocol,
                             "AuthenticationService has no method " + quote(method));
    }
}

} // namespace troupe::hbase
