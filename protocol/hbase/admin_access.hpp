// The AccessControlService endpoint, by which clients before 2.2 read and change permissions.
#pragma once

#include <functional>
#include <string_view>

#include "protocol/hbase/data_responses.hpp"
#include "protocol/model/admin.hpp"

namespace troupe::hbase {

struct access_endpoint_plan {
    admin::access_control request;
    std::function<endpoint_answer(const access_reply&)> respond; ///< May throw `error`.
};

/// Throws `error`, also for a method that is not served.
access_endpoint_plan plan_access_endpoint(std::string_view method, std::string_view message);

} // namespace troupe::hbase
