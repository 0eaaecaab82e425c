// What the connections of one loop share, and the scanners, which all loops do.
#pragma once

#include <chrono>
#include <memory>

#include "actors/gateway/tables/lease_table.hpp"
#include "actors/gateway/tables/named_tables.hpp"

namespace troupe::rest {

struct kept_scanner;
using scanner_table = lease_table<kept_scanner>;

/// HBase's clients need not close their scanners, so a new one is never refused.
inline constexpr lease_limits scanner_limits{.lease = std::chrono::hours(1),
                                             .max_entries = 10'000,
                                             .max_bytes = std::size_t{128} << 20,
                                             .evicts = true};

class gateway_state : public named_tables {
public:
    gateway_state(table_access& tables, hbase::server_name server,
                  std::shared_ptr<scanner_table> scanners)
        : named_tables(tables, std::move(server)), scanners_(std::move(scanners)) {}

    scanner_table& scanners() const {
        return *scanners_;
    }

private:
    std::shared_ptr<scanner_table> scanners_;
};

} // namespace troupe::rest
