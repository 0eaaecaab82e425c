#include "actors/security/answers.hpp"

#include <algorithm>

namespace troupe::security {

namespace {

access_reply list_grants(const access_call::list_grants& call, const clearance& caller,
                         const catalog& contents) {
    const clearance wanted = caller.of_user(contents, call.holder);
    const auto is_wanted = [&](const std::string& holder) {
        return call.holder.empty() || holder == call.holder ||
               std::ranges::count(wanted.holders(), holder) > 0;
    };
    access_reply reply;
    for (const auto& [where, holders] : grants_within(security_of(contents).grants, call.scope)) {
        if (call.scope.table.empty() && where != call.scope) {
            break;
        }
        for (const auto& [holder, held] : holders) {
            if (is_wanted(holder)) {
                reply.grants.push_back({holder, {where, held}});
            }
        }
    }
    if (call.scope.is_global() && call.holder.empty()) {
        for (const std::string& superuser : caller.rules().superusers) {
            reply.grants.push_back({superuser, {{}, rights::all}});
        }
    }
    return reply;
}

access_reply judge(const access_call::has_permissions& call, const clearance& user) {
    access_reply reply;
    for (const permission& each : call.permissions) {
        reply.held.push_back(has_all(user.on(each.scope), each.rights));
    }
    return reply;
}

access_reply list_accounts(const clearance& caller, const security_state& state) {
    const bool sees_all = caller.holds(rights::admin, {});
    access_reply reply;
    for (const auto& [name, each] : state.accounts) {
        if (sees_all || name == caller.who().user) {
            reply.accounts.push_back({name, each.groups, !each.password_hash.empty()});
        }
    }
    for (const auto& [id, token] : state.tokens) {
        const auto own =
            std::ranges::lower_bound(reply.accounts, token.user, {}, &account_summary::name);
        if (own != reply.accounts.end() && own->name == token.user) {
            own->tokens.emplace(id, token.expires);
        }
    }
    return reply;
}

access_reply identify(const clearance& caller) {
    account_summary own{caller.who().user};
    for (const std::string& holder : caller.holders()) {
        if (holder.starts_with('@')) {
            own.groups.push_back(holder.substr(1));
        }
    }
    return {.accounts = {std::move(own)}};
}

catalog_ptr shown_to(const viewer& caller, const catalog& whole) {
    auto shown = std::make_shared<catalog>(whole);
    shown->security.reset();
    if (caller.holds(rights::admin, {})) {
        return shown;
    }
    std::erase_if(shown->tables, [&](const auto& each) { return !caller.sees(each.first); });
    std::erase_if(shown->snapshots, [&](const auto& each) { return !caller.sees(each.second); });
    for (auto& [name, properties] : shown->namespaces) {
        if (!caller.sees_properties(name)) {
            properties.clear();
        }
    }
    shown->peers.clear();
    return shown;
}

} // namespace

access_reply_ptr answer_question(const access_request& request, const clearance& caller,
                                 const catalog& contents) {
    if (const auto* call = std::get_if<access_call::list_grants>(&request.call)) {
        return std::make_shared<access_reply>(list_grants(*call, caller, contents));
    }
    if (const auto* call = std::get_if<access_call::has_permissions>(&request.call)) {
        return std::make_shared<access_reply>(judge(*call, caller.of_user(contents, call->user)));
    }
    if (std::holds_alternative<access_call::list_accounts>(request.call)) {
        return std::make_shared<access_reply>(list_accounts(caller, security_of(contents)));
    }
    if (std::holds_alternative<access_call::identify>(request.call)) {
        return std::make_shared<access_reply>(identify(caller));
    }
    return nullptr;
}

void conceal(admin_reply& reply, const viewer& caller) {
    if (auto* contents = std::get_if<catalog_ptr>(&reply)) {
        *contents = shown_to(caller, **contents);
    } else if (auto* status = std::get_if<cluster_status>(&reply)) {
        status->catalog = shown_to(caller, *status->catalog);
    }
}

} // namespace troupe::security
