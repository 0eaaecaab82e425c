#include "actors/security/clearance.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "actors/security/logins.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe::security {

namespace {

/// As "READ or ADMIN".
std::string alternatives(rights any_of) {
    constexpr std::array names{"READ", "WRITE", "EXEC", "CREATE", "ADMIN"};
    std::vector<std::string_view> listed;
    for (std::size_t place = 0; place < names.size(); ++place) {
        if (has_any(any_of, static_cast<rights>(1U << place))) {
            listed.emplace_back(names.at(place));
        }
    }
    return any_of == rights::all ? "some right" : fmt::format("{}", fmt::join(listed, " or "));
}

std::string_view fault_of_login(const catalog& contents, const principal& who) {
    if (who.method == login_method::none) {
        return "this node requires a login";
    }
    if (has_expired(who)) {
        return "the login has expired; connect again";
    }
    return still_valid(contents, who) ? "" : "the password or token of this login is no more";
}

} // namespace

clearance::clearance(policy_ptr rules, const catalog& contents, principal_ptr who)
    : rules_(std::move(rules)), state_(contents.security, &security_of(contents)),
      who_(std::move(who)) {
    // No wire gives a user such a name, and it must not be taken for a group's.
    holders_.push_back(who_->user.starts_with('@') ? "" : who_->user);
    std::vector<std::string> groups = who_->groups;
    if (const auto own = state_->accounts.find(who_->user); own != state_->accounts.end()) {
        groups.insert(groups.end(), own->second.groups.begin(), own->second.groups.end());
    }
    for (const std::string& group : groups) {
        holders_.push_back('@' + group);
    }
    is_superuser_ = who_->method == login_method::internal ||
                    std::ranges::any_of(holders_, [this](const std::string& holder) {
                        return is_named_superuser(holder);
                    });
}

bool clearance::is_named_superuser(std::string_view holder) const {
    return !holder.empty() && std::ranges::count(rules_->superusers, holder) > 0;
}

clearance clearance::of_user(const catalog& contents, std::string user) const {
    return {rules_, contents,
            user.empty() || user == who_->user
                ? who_
                : std::make_shared<const principal>(principal{.user = std::move(user)})};
}

rights clearance::among(const grant_map::mapped_type& granted) const {
    rights held = rights::none;
    for (const std::string& holder : holders_) {
        if (const auto found = granted.find(holder); found != granted.end()) {
            held = held | found->second;
        }
    }
    return held;
}

rights clearance::on(const scope& where) const {
    if (is_superuser_) {
        return rights::all;
    }
    const auto found = state_->grants.find(where);
    const rights own = found != state_->grants.end() ? among(found->second) : rights::none;
    return where == scope() ? own : own | on(where.parent());
}

rights clearance::within(const scope& where) const {
    rights held = on(where);
    for (const auto& [inner, granted] : grants_within(state_->grants, where)) {
        held = held | among(granted);
    }
    return held;
}

std::vector<std::string> clearance::columns_with(rights any_of, const scope& family) const {
    std::vector<std::string> qualifiers;
    for (const auto& [inner, granted] : grants_within(state_->grants, family)) {
        if (inner.qualifier && has_any(among(granted), any_of)) {
            qualifiers.push_back(*inner.qualifier);
        }
    }
    return qualifiers;
}

bool clearance::holds(rights any_of, const scope& where) const {
    return has_any(on(where), any_of);
}

bool clearance::sees(const table_name& table) const {
    return table == table_name{"hbase", "meta"} || within(scope::of(table)) != rights::none;
}

bool clearance::sees(const snapshot_entry& snapshot) const {
    return holds(rights::admin, {}) || snapshot.owner == who_->user;
}

error clearance::denial(rights any_of, const scope& where) const {
    // Programs look for HBase's first words.
    return {error_code::access_denied,
            fmt::format("Insufficient permissions for user {}: this needs {} on {}",
                        quote(who_->user), alternatives(any_of), where.text())};
}

void clearance::refuse(std::string_view action, rights any_of, const scope& where) const {
    rules_->audit->refused(*who_, action, denial(any_of, where));
    throw denial(any_of, where);
}

clearance_ptr admit(const policy_ptr& rules, const catalog& contents, const principal_ptr& who) {
    const principal nobody;
    const principal& asking = who ? *who : nobody;
    if (const std::string_view fault = fault_of_login(contents, asking); !fault.empty()) {
        const error refusal(error_code::not_authenticated, std::string(fault));
        rules->audit->refused(asking, {}, refusal);
        throw error(refusal);
    }
    return std::make_shared<const clearance>(rules, contents, who);
}

bool has_expired(const principal& who) {
    return who.expires != stamp{} && who.expires <= wall_clock();
}

} // namespace troupe::security
