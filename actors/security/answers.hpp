// What a user is told of the catalog.
#pragma once

#include "actors/security/clearance.hpp"
#include "protocol/model/access_requests.hpp"

namespace troupe::security {

/// Null for a request that changes something. The caller has been allowed to ask.
access_reply_ptr answer_question(const access_request& request, const clearance& caller,
                                 const catalog& contents);

/// Takes out the security state, and all else that the caller may not see.
void conceal(admin_reply& reply, const viewer& caller);

} // namespace troupe::security
