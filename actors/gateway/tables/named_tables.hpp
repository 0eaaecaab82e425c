// The tables as HBase's gateways show them on one loop: the node's and HBase's system tables, with
// HBase's names for their regions.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "actors/gateway/tables/table_access.hpp"
#include "protocol/hbase/table_lists.hpp"

namespace troupe {

class named_tables {
public:
    named_tables(table_access& tables, hbase::server_name server)
        : tables_(tables.acting_as(nullptr)),
          naming_(std::make_shared<naming>(naming{std::move(server)})) {}

    table_access& tables() const {
        return *tables_;
    }

    /// Of the user that it acts as. Empty without a login.
    std::string_view user() const {
        return proven_user(tables_->asker());
    }

    /// Of the newest catalog. The next call may replace it.
    const hbase::directory_ptr& names();

    // As those of `table_access`. They may throw `error`.
    void read(const table_name& table, std::vector<get> gets, callback<std::vector<outcome>> reply);
    std::shared_ptr<table_scanner> scan(const table_name& table, troupe::scan request);

    // As those of table_lists.hpp, for that user.
    hbase::table_list tables_in(std::string_view name_space, bool include_system);
    const hbase::named_table& described_table(const table_name& table);
    const attribute_map& namespace_properties(const std::string& name);

    /// A copy of `shared`, which is of a derived class, whose requests are that user's.
    template <class Derived>
    friend std::shared_ptr<Derived> acting_as(const std::shared_ptr<Derived>& shared,
                                              const principal_ptr& who);

private:
    struct naming {
        hbase::server_name server;
        hbase::directory_ptr names;
    };

    std::shared_ptr<table_access> tables_;
    std::shared_ptr<naming> naming_; ///< Shared by a loop's users.
};

template <class Derived>
std::shared_ptr<Derived> acting_as(const std::shared_ptr<Derived>& shared,
                                   const principal_ptr& who) {
    if (!who) {
        return shared;
    }
    auto own = std::make_shared<Derived>(*shared);
    own->tables_ = shared->tables_->acting_as(who);
    return own;
}

} // namespace troupe
