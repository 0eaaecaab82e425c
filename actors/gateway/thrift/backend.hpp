// The tables as one loop's Thrift connections see them: the node's, and HBase's system tables.
#pragma once

#include <memory>
#include <vector>

#include "actors/gateway/tables/lease_table.hpp"
#include "actors/gateway/tables/table_access.hpp"
#include "protocol/hbase/directory.hpp"

namespace troupe::thrift {

struct open_scanner {
    std::shared_ptr<table_scanner> rows;
    bool sorts_columns = false;
};

/// Shared by all connections, since HBase's scanners belong to none.
using scanner_table = lease_table<open_scanner>;

inline constexpr std::size_t max_scanners = 100'000;

class backend {
public:
    backend(table_access& tables, hbase::server_name server,
            std::shared_ptr<scanner_table> scanners)
        : tables_(tables), server_(std::move(server)), scanners_(std::move(scanners)) {}

    table_access& tables() const {
        return tables_;
    }

    scanner_table& scanners() const {
        return *scanners_;
    }

    /// Of the newest catalog.
    const hbase::directory_ptr& names();

    // As those of `table_access`. They may throw `error`.
    void read(const table_name& table, std::vector<get> gets, callback<std::vector<outcome>> reply);
    std::shared_ptr<table_scanner> scan(const table_name& table, troupe::scan request);

private:
    table_access& tables_;
    hbase::server_name server_;
    std::shared_ptr<scanner_table> scanners_;
    hbase::directory_ptr names_;
};

} // namespace troupe::thrift
