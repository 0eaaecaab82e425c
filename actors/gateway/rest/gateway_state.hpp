// What the connections of one loop share, and the scanners, which all loops do.
#pragma once

#include <chrono>

#include "actors/gateway/tables/scanned_tables.hpp"

namespace troupe::rest {

struct kept_scanner;
using scanner_table = lease_table<kept_scanner>;

/// HBase's clients need not close their scanners, so a new one is never refused.
inline constexpr lease_limits scanner_limits{.lease = std::chrono::hours(1),
                                             .max_entries = 10'000,
                                             .max_bytes = std::size_t{128} << 20,
                                             .evicts = true};

using gateway_state = scanned_tables<kept_scanner>;

} // namespace troupe::rest
