// The tables as HBase's gateways show them on one loop: the node's and HBase's system tables, with
// HBase's names for their regions.
#pragma once

#include <memory>
#include <vector>

#include "actors/gateway/tables/table_access.hpp"
#include "protocol/hbase/directory.hpp"

namespace troupe {

/// Its rows are a view of the catalog.
bool is_system_table(const table_name& table);

class named_tables {
public:
    named_tables(table_access& tables, hbase::server_name server)
        : tables_(tables), server_(std::move(server)) {}

    table_access& tables() const {
        return tables_;
    }

    /// Of the newest catalog. The next call may replace it.
    const hbase::directory_ptr& names();

    // As those of `table_access`. They may throw `error`.
    void read(const table_name& table, std::vector<get> gets, callback<std::vector<outcome>> reply);
    std::shared_ptr<table_scanner> scan(const table_name& table, troupe::scan request);

private:
    table_access& tables_;
    hbase::server_name server_;
    hbase::directory_ptr names_;
};

} // namespace troupe
