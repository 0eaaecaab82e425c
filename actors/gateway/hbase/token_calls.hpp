// The stock `AuthenticationService`, which hands out delegation tokens.
#pragma once

#include <string_view>

#include "actors/gateway/hbase/calls.hpp"

namespace troupe::hbase {

/// As `run_endpoint`.
void run_token_call(const caller_ptr& client, std::string_view method,
                    callback<endpoint_answer> reply);

} // namespace troupe::hbase
