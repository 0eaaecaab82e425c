// How a gateway asks the access check about what it answers by itself.
#pragma once

#include <memory>
#include <string_view>

#include "actors/node/service.hpp"
#include "protocol/model/viewer.hpp"

namespace troupe::security {

/// Belongs to one loop.
class guard {
public:
    virtual ~guard() = default;

    /// Throws `error` (not_authenticated).
    virtual viewer_ptr viewer_of(const principal_ptr& who) = 0;

    /// Audits an administrative action that the gateway has allowed and done.
    virtual void note_done(const principal& who, std::string_view action,
                           std::string_view target) = 0;
};

/// Under the newest grants. Throws `error` (not_authenticated).
inline viewer_ptr viewer_of(service& node, const principal_ptr& who) {
    guard* check = node.guard();
    return check != nullptr ? check->viewer_of(who) : std::make_shared<const viewer>();
}

} // namespace troupe::security
