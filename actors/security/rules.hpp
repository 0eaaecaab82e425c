// Which right each administrative request and each task needs. The rules are HBase's, where it has
// the request. A new kind of either does not compile until it has one.
#pragma once

#include <string>
#include <string_view>

#include "actors/security/clearance.hpp"
#include "actors/security/region_index.hpp"
#include "protocol/model/access_requests.hpp"
#include "protocol/model/region_task.hpp"

namespace troupe::security {

struct rule {
    std::string_view action;      ///< Its name in the audit log.
    rights any_of = rights::none; ///< None if every user may.
    troupe::scope scope;
    std::string detail;      ///< For the audit log, beside the scope.
    bool is_recorded = true; ///< Even if it is allowed.
    std::string objection;   ///< If not empty, why it is refused whatever the rights.

    /// Throws `error` (access_denied), and records that.
    void enforce(const clearance& caller) const;

    std::string target() const;
};

/// Names the caller as the owner of what the request makes.
rule rule_for(admin_request& request, const clearance& caller, const catalog& contents,
              region_index& regions);

rule rule_for(const region_task& task, const region_owner& place, const clearance& caller,
              const catalog& contents);

rule rule_for(const access_request& request, const clearance& caller, const catalog& contents);

} // namespace troupe::security
