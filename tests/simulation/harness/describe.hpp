// Lines for traces and failures.
#pragma once

#include <string>

#include "protocol/model/peer.hpp"

namespace troupe::simulation {

/// A node shows as its machine's number; a copy that is not in sync has a `?`.
std::string describe(const catalog& contents);

std::string describe(const peer::region_message& message);

} // namespace troupe::simulation
