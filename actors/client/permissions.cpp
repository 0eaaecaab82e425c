#include "actors/client/permissions.hpp"

#include <utility>

#include "protocol/model/access_requests.hpp"

namespace troupe {

void grant(client& cluster, std::string holder, rights given, scope where) {
    cluster.administer(access_control(access_call::grant{
        .given = {std::move(holder), {std::move(where), given}}, .merges = true}));
}

void revoke(client& cluster, std::string holder, scope where, rights taken) {
    // On the wire, no rights stand for all.
    if (taken != rights::none) {
        cluster.administer(
            access_control(access_call::revoke{{std::move(holder), {std::move(where), taken}}}));
    }
}

std::vector<user_permission> user_permissions(client& cluster, scope where) {
    return cluster.administer(access_control(access_call::list_grants{std::move(where)}))->grants;
}

bool has_permission(client& cluster, rights wanted, scope where, std::string user) {
    const access_call::has_permissions asked{std::move(user), {{std::move(where), wanted}}};
    return cluster.administer(access_control(asked))->held == std::vector{true};
}

bool is_permitted(client& cluster, rights wanted, scope where) {
    try {
        return has_permission(cluster, wanted, std::move(where));
    } catch (const error& failure) {
        if (failure.code() != error_code::unsupported) {
            throw;
        }
        return true;
    }
}

} // namespace troupe
