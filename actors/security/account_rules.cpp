// Who may read and change accounts and grants.
#include <algorithm>

#include <fmt/format.h>

#include "actors/security/rules.hpp"
#include "actors/security/secrets.hpp"

namespace troupe::security {

namespace {

std::string user_text(std::string_view name) {
    return "user " + quote(name);
}

struct account_rules {
    const clearance& caller;
    const catalog& contents;

    rule operator()(const access_call::grant& call) const {
        return on_grant(call.merges ? "grant" : "set_rights", call.given);
    }

    rule operator()(const access_call::revoke& call) const {
        return on_grant("revoke", call.taken);
    }

    rule operator()(const access_call::list_grants& call) const {
        return {"list_grants", rights::admin, call.scope, {}, false};
    }

    rule operator()(const access_call::has_permissions& call) const {
        for (const permission& each : call.permissions) {
            if (!call.user.empty() && !is_own(call.user) &&
                !caller.holds(rights::admin, each.scope)) {
                return {"has_permissions", rights::admin, each.scope};
            }
        }
        return {.action = "has_permissions", .is_recorded = false};
    }

    rule operator()(const access_call::put_account& call) const {
        const bool is_own_business = !call.is_new && !call.groups;
        rule needed =
            on_account(call.is_new ? "add_user" : "alter_user", call.name, is_own_business);
        if (call.password_hash) {
            needed.detail += call.password_hash->empty() ? ", no password" : ", a new password";
            if (!call.password_hash->empty() && !is_password_hash(*call.password_hash)) {
                needed.objection = "that is not the hash of a password; use `troupe user`";
            }
        }
        if (call.groups) {
            needed.detail += fmt::format(", groups [{}]", fmt::join(*call.groups, ","));
            if (!caller.is_superuser() && has_superuser_group(*call.groups)) {
                needed.objection = "only a superuser may make a superuser";
            }
        }
        if (is_own(call.name) && locks_out(call)) {
            needed.objection = "that would lock you out; have another administrator do it";
        }
        return needed;
    }

    rule operator()(const access_call::remove_account& call) const {
        rule needed = on_account("remove_user", call.name, false);
        if (is_own(call.name)) {
            needed.objection = "nobody may remove their own account; have another administrator "
                               "do it";
        }
        return needed;
    }

    rule operator()(const access_call::list_accounts& /*call*/) const {
        return {.action = "list_users", .is_recorded = false};
    }

    rule operator()(const access_call::identify& /*call*/) const {
        return {.action = "identify", .is_recorded = false};
    }

    rule operator()(const access_call::add_token& call) const {
        rule needed = on_account("add_token", call.token.user, true);
        needed.detail += ", token " + quote(call.id);
        constexpr std::size_t digest_size = 64;
        if (call.token.digest.size() != digest_size) {
            needed.objection = "that is not the digest of a token; use `troupe user`";
        }
        return needed;
    }

    rule operator()(const access_call::remove_token& call) const {
        const auto& tokens = security_of(contents).tokens;
        const auto found = tokens.find(call.id);
        rule needed =
            on_account("remove_token", found != tokens.end() ? found->second.user : "", true);
        needed.detail += ", token " + quote(call.id);
        return needed;
    }

    rule operator()(const access_call::add_token_key& /*call*/) const {
        const bool is_node = caller.who().method == login_method::internal;
        return {.action = "add_token_key", .objection = is_node ? "" : "only a node may add a key"};
    }

private:
    bool is_own(const std::string& user) const {
        return user == caller.who().user;
    }

    /// What was handed to a job or a proxy must not beget a login that outlasts it.
    bool is_in_person() const {
        const principal& who = caller.who();
        return who.real_user.empty() && who.method != login_method::token &&
               who.method != login_method::delegation_token;
    }

    bool has_superuser_group(const std::vector<std::string>& groups) const {
        return std::ranges::any_of(
            groups, [&](const std::string& each) { return caller.is_named_superuser('@' + each); });
    }

    bool locks_out(const access_call::put_account& call) const {
        const principal& who = caller.who();
        const bool loses_login = who.method == login_method::password && call.password_hash == "";
        const bool loses_rank =
            caller.is_superuser() && call.groups && !caller.is_named_superuser(who.user) &&
            !has_superuser_group(who.groups) && !has_superuser_group(*call.groups);
        return loses_login || loses_rank;
    }

    void protect_superuser(const std::string& holder, rule& needed) const {
        if (!caller.is_superuser() && (caller.is_named_superuser(holder) ||
                                       caller.of_user(contents, holder).is_superuser())) {
            needed.objection =
                fmt::format("{} is a superuser, which only another may change", quote(holder));
        }
    }

    rule on_grant(std::string_view action, const user_permission& entry) const {
        const std::string letters = letters_of(entry.permission.rights);
        rule needed{
            action, rights::admin, entry.permission.scope,
            fmt::format("{} of {}", letters.empty() ? "all rights" : letters, quote(entry.holder))};
        protect_superuser(entry.holder, needed);
        return needed;
    }

    rule on_account(std::string_view action, const std::string& user, bool is_own_business) const {
        const bool needs_none = is_own_business && is_own(user) && is_in_person();
        rule needed{action, needs_none ? rights::none : rights::admin, {}, user_text(user)};
        protect_superuser(user, needed);
        return needed;
    }
};

} // namespace

rule rule_for(const access_request& request, const clearance& caller, const catalog& contents) {
    return std::visit(account_rules{caller, contents}, request.call);
}

} // namespace troupe::security
