// The tables as one loop's Thrift connections see them: the node's, and HBase's system tables.
#pragma once

#include <memory>

#include "actors/gateway/tables/scanned_tables.hpp"

namespace troupe::thrift {

struct open_scanner {
    std::shared_ptr<table_scanner> rows;
    bool sorts_columns = false;
};

/// Shared by all connections, since HBase's scanners belong to none.
using scanner_table = lease_table<open_scanner>;

inline constexpr std::size_t max_scanners = 100'000;

using backend = scanned_tables<open_scanner>;

} // namespace troupe::thrift
