// Changes of accounts and grants. Whether the caller may make them was checked where they came in.
#include "protocol/model/access_requests.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "actors/coordinator/grant_rules.hpp"
#include "actors/coordinator/requests.hpp"

namespace troupe {
namespace {

constexpr std::size_t max_name_size = 256;
constexpr std::size_t max_accounts = 10'000;
constexpr std::size_t max_groups = 256;
constexpr std::size_t max_tokens_of_user = 100;
constexpr std::size_t max_grants = 100'000;
constexpr std::size_t max_qualifier_size = 1024;

template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> message, Values&&... values) {
    throw error(error_code::invalid_argument,
                fmt::format(message, std::forward<Values>(values)...));
}

void check_room(std::size_t count, std::size_t limit, std::string_view things) {
    if (count > limit) {
        throw error(error_code::too_large,
                    fmt::format("there may be at most {} {}; remove some", limit, things));
    }
}

/// An edit that refuses must leave the draft as it was, so it works on a copy.
void edit_security(catalog_draft& draft, const std::function<void(security_state&)>& edit) {
    auto next = std::make_shared<security_state>(security_of(draft.view()));
    edit(*next);
    draft.edit().security = std::move(next);
}

/// Of a user, a group or a token. A colon would end a user's name in HTTP's Basic scheme.
void check_name(std::string_view name) {
    const auto is_barred = [](unsigned char each) {
        return each < ' ' || each == 0x7f || each == ':' || each == ',';
    };
    if (name.empty() || name.size() > max_name_size || name.starts_with('@') ||
        std::ranges::any_of(name, is_barred)) {
        refuse("{} cannot be a name: give 1 to {} bytes with no control character, colon or comma, "
               "and no @ first",
               quote(name), max_name_size);
    }
}

/// Throws `error` unless what the scope names exists.
void check_exists(const catalog& contents, const scope& where) {
    if ((where.is_global() && !where.table.empty()) ||
        (where.table.empty() && !where.family.empty()) ||
        (where.family.empty() && where.qualifier)) {
        refuse("a column needs its family, a family its table, and a table its namespace");
    }
    if (where.table.empty()) {
        if (!where.is_global() && !contents.namespaces.contains(where.name_space)) {
            throw error(error_code::namespace_not_found,
                        fmt::format("{} does not exist", where.text()));
        }
        return;
    }
    const table_schema& schema = *contents.table(where.table_name())->schema;
    if (!where.family.empty() && schema.find_family(where.family) == nullptr) {
        throw error(
            error_code::family_not_found,
            fmt::format("{} does not exist", scope::of(where.table_name(), where.family).text()));
    }
}

bool exists(const catalog& contents, const scope& where) {
    if (where.table.empty()) {
        return contents.namespaces.contains(where.name_space);
    }
    const auto table = contents.tables.find(where.table_name());
    return table != contents.tables.end() &&
           (where.family.empty() || table->second->schema->find_family(where.family) != nullptr);
}

void set_rights(grant_map& grants, const scope& where, const std::string& holder, rights held) {
    auto& holders = grants[where];
    holders[holder] = held;
    if (held == rights::none) {
        holders.erase(holder);
    }
    if (holders.empty()) {
        grants.erase(where);
    }
}

void remove_holder(grant_map& grants, const std::string& holder) {
    for (auto& [where, holders] : grants) {
        holders.erase(holder);
    }
    std::erase_if(grants, [](const auto& entry) { return entry.second.empty(); });
}

struct state_editor {
    const catalog& contents;
    security_state& state;
    stamp now;

    void operator()(const access_call::grant& call) const {
        const auto& [holder, given] = call.given;
        check_name(std::string_view(holder).substr(holder.starts_with('@') ? 1 : 0));
        check_exists(contents, given.scope);
        check_room(given.scope.qualifier.value_or("").size(), max_qualifier_size,
                   "bytes in the qualifier of a grant");
        const rights kept = call.merges ? state.grants[given.scope][holder] : rights::none;
        set_rights(state.grants, given.scope, holder, kept | given.rights);
        std::size_t count = 0;
        for (const auto& [where, holders] : state.grants) {
            count += holders.size();
        }
        check_room(count, max_grants, "grants");
    }

    void operator()(const access_call::revoke& call) const {
        const auto& [holder, taken] = call.taken;
        check_exists(contents, taken.scope);
        const rights held = state.grants[taken.scope][holder];
        set_rights(state.grants, taken.scope, holder,
                   taken.rights == rights::none ? rights::none : without(held, taken.rights));
    }

    void operator()(const access_call::put_account& call) const {
        check_name(call.name);
        if (call.is_new && !state.accounts.try_emplace(call.name).second) {
            refuse("user {} already has an account", quote(call.name));
        }
        check_room(state.accounts.size(), max_accounts, "accounts");
        account& changed = account_of(call.name);
        changed.password_hash = call.password_hash.value_or(changed.password_hash);
        changed.groups = call.groups.value_or(changed.groups);
        check_room(changed.groups.size(), max_groups, "groups in an account");
        std::ranges::for_each(changed.groups, check_name);
    }

    void operator()(const access_call::remove_account& call) const {
        account_of(call.name);
        state.accounts.erase(call.name);
        std::erase_if(state.tokens,
                      [&](const auto& each) { return each.second.user == call.name; });
        remove_holder(state.grants, call.name);
        for (auto& [snapshot, grants] : state.snapshot_grants) {
            remove_holder(grants, call.name);
        }
    }

    void operator()(const access_call::add_token& call) const {
        check_name(call.id);
        account_of(call.token.user);
        std::erase_if(state.tokens, [&](const auto& each) {
            return each.second.expires != stamp{} && each.second.expires <= now;
        });
        if (!state.tokens.try_emplace(call.id, call.token).second) {
            refuse("token {} already exists", quote(call.id));
        }
        const auto is_own = [&](const auto& each) { return each.second.user == call.token.user; };
        check_room(std::ranges::count_if(state.tokens, is_own), max_tokens_of_user,
                   "tokens for one user");
    }

    void operator()(const access_call::remove_token& call) const {
        if (state.tokens.erase(call.id) == 0) {
            refuse("token {} does not exist", quote(call.id));
        }
    }

    void operator()(const access_call::add_token_key& call) const {
        std::vector<token_key>& keys = state.token_keys;
        if (keys.empty() || call.key.id > keys.back().id) {
            std::erase_if(keys, [&](const token_key& key) { return key.expires < call.key.made; });
            keys.push_back(call.key);
        }
    }

    void operator()(const auto& /*question*/) const {
        refuse("a question about access is answered by the node that is asked");
    }

    account& account_of(const std::string& name) const {
        const auto found = state.accounts.find(name);
        if (found == state.accounts.end()) {
            refuse("user {} has no account; make one with `troupe user add`", quote(name));
        }
        return found->second;
    }
};

/// A later user of the same name must not inherit them.
void disown_snapshots(catalog_draft& draft, const std::string& user) {
    for (auto& [name, snapshot] : draft.edit().snapshots) {
        if (snapshot.owner == user) {
            snapshot.owner.clear();
        }
    }
}

} // namespace

job<> serve(coordination& shared, const admin::access_control& request) {
    return shared.commit([&](catalog_draft& draft) {
        edit_security(draft, [&](security_state& state) {
            std::visit(state_editor{draft.view(), state, shared.cluster.wall_clock()},
                       request.access->call);
        });
        if (const auto* removed = std::get_if<access_call::remove_account>(&request.access->call)) {
            disown_snapshots(draft, removed->name);
        }
    });
}

void grant_to_creator(catalog_draft& draft, const table_name& table, const std::string& creator) {
    if (!creator.empty()) {
        edit_security(draft, [&](security_state& state) {
            state.grants[scope::of(table)][creator] = rights::all;
        });
    }
}

void drop_stale_grants(catalog_draft& draft, const scope& within) {
    std::vector<scope> stale;
    for (const auto& entry : grants_within(security_of(draft.view()).grants, within)) {
        if (!exists(draft.view(), entry.first)) {
            stale.push_back(entry.first);
        }
    }
    if (!stale.empty()) {
        edit_security(draft, [&](security_state& state) {
            for (const scope& where : stale) {
                state.grants.erase(where);
            }
        });
    }
}

void save_grants(catalog_draft& draft, const table_name& table, const std::string& snapshot) {
    const auto found = grants_within(security_of(draft.view()).grants, scope::of(table));
    if (found.begin() != found.end()) {
        edit_security(draft, [&](security_state& state) {
            state.snapshot_grants[snapshot] = grant_map(found.begin(), found.end());
        });
    }
}

void restore_grants(catalog_draft& draft, const std::string& snapshot, const table_name& table) {
    if (!security_of(draft.view()).snapshot_grants.contains(snapshot)) {
        return;
    }
    edit_security(draft, [&](security_state& state) {
        for (const auto& [where, holders] : state.snapshot_grants.at(snapshot)) {
            for (const auto& [holder, held] : holders) {
                rights& now = state.grants[scope::of(table, where.family, where.qualifier)][holder];
                now = now | held;
            }
        }
    });
}

void drop_saved_grants(catalog_draft& draft, const std::string& snapshot) {
    if (security_of(draft.view()).snapshot_grants.contains(snapshot)) {
        edit_security(draft, [&](security_state& state) { state.snapshot_grants.erase(snapshot); });
    }
}

} // namespace troupe
