// The rights of one user under one state of the grants. Immutable, and so shared freely.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "actors/security/audit_log.hpp"
#include "protocol/model/security.hpp"
#include "protocol/model/viewer.hpp"

namespace troupe::security {

struct policy {
    /// Users and `@groups` that hold every right. No request can take that from them.
    std::vector<std::string> superusers;
    std::shared_ptr<audit_log> audit;
};

using policy_ptr = std::shared_ptr<const policy>;

class clearance final : public viewer {
public:
    /// It does not ask whether the principal has logged in.
    clearance(policy_ptr rules, const catalog& contents, principal_ptr who);

    const principal& who() const {
        return *who_;
    }

    /// The user, and then each of its groups behind an `@`.
    const std::vector<std::string>& holders() const {
        return holders_;
    }

    bool is_superuser() const {
        return is_superuser_;
    }

    /// Whether the settings name this user or `@group` as a superuser.
    bool is_named_superuser(std::string_view holder) const;

    /// The clearance of another user, with the groups of its account.
    clearance of_user(const catalog& contents, std::string user) const;

    const troupe::security::policy& rules() const {
        return *rules_;
    }

    /// Those granted on the scope or on a wider one.
    rights on(const scope& where) const;

    /// Those, and the ones granted on any part of it.
    rights within(const scope& where) const;

    /// The qualifiers of a family that have a grant of their own with one of the rights.
    std::vector<std::string> columns_with(rights any_of, const scope& family) const;

    bool holds(rights any_of, const scope& where) const override;
    bool sees(const table_name& table) const override;
    bool sees(const snapshot_entry& snapshot) const override;

    /// Says which right is lacking.
    error denial(rights any_of, const scope& where) const;

private:
    void refuse(std::string_view action, rights any_of, const scope& where) const override;
    rights among(const grant_map::mapped_type& granted) const;

    policy_ptr rules_;
    std::shared_ptr<const security_state> state_;
    principal_ptr who_;
    std::vector<std::string> holders_;
    bool is_superuser_ = false;
};

using clearance_ptr = std::shared_ptr<const clearance>;

/// Throws `error` (not_authenticated), and records it, unless the principal's login still holds.
clearance_ptr admit(const policy_ptr& rules, const catalog& contents, const principal_ptr& who);

/// Reads the clock only for a login that has an end.
bool has_expired(const principal& who);

} // namespace troupe::security
