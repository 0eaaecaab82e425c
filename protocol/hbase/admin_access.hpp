// Permissions on HBase's RPC. Clients before 2.2 use the AccessControlService endpoint for them.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "protocol/hbase/data_responses.hpp"
#include "protocol/model/access_requests.hpp"
#include "protocol/model/admin.hpp"

namespace troupe::hbase {

/// What the master's getSecurityCapabilities lists.
enum capability : std::uint8_t { simple_authentication, secure_authentication, authorization };

struct access_endpoint_plan {
    admin::access_control request;
    std::function<endpoint_answer(const access_reply&)> respond; ///< May throw `error`.
};

/// Throws `error`, also for a method that is not served.
access_endpoint_plan plan_access_endpoint(std::string_view method, std::string_view message);

/// For a client: the message of the master's HasUserPermissions.
std::string encode_question(const access_call::has_permissions& asked);

} // namespace troupe::hbase
