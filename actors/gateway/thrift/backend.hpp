// The tables as one loop's Thrift connections see them: the node's, and HBase's system tables.
#pragma once

#include <memory>

#include "actors/gateway/tables/lease_table.hpp"
#include "actors/gateway/tables/named_tables.hpp"

namespace troupe::thrift {

struct open_scanner {
    std::shared_ptr<table_scanner> rows;
    bool sorts_columns = false;
};

/// Shared by all connections, since HBase's scanners belong to none.
using scanner_table = lease_table<open_scanner>;

inline constexpr std::size_t max_scanners = 100'000;

class backend : public named_tables {
public:
    backend(table_access& tables, hbase::server_name server,
            std::shared_ptr<scanner_table> scanners)
        : named_tables(tables, std::move(server)), scanners_(std::move(scanners)) {}

    scanner_table& scanners() const {
        return *scanners_;
    }

private:
    std::shared_ptr<scanner_table> scanners_;
};

} // namespace troupe::thrift
