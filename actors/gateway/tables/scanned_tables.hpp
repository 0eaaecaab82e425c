// A loop's tables, with the open scanners of their gateway, which all its loops share.
#pragma once

#include <memory>

#include "actors/gateway/tables/lease_table.hpp"
#include "actors/gateway/tables/named_tables.hpp"

namespace troupe {

template <class Scanner>
class scanned_tables : public named_tables {
public:
    scanned_tables(table_access& tables, hbase::server_name server,
                   std::shared_ptr<lease_table<Scanner>> scanners)
        : named_tables(tables, std::move(server)), scanners_(std::move(scanners)) {}

    lease_table<Scanner>& scanners() const {
        return *scanners_;
    }

private:
    std::shared_ptr<lease_table<Scanner>> scanners_;
};

} // namespace troupe
