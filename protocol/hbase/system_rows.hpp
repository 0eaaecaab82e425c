// The rows of HBase's system tables, made from a directory when they are read.
#pragma once

#include <compare>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/hbase/directory.hpp"
#include "protocol/model/cell.hpp"
#include "protocol/model/query.hpp"
#include "protocol/model/viewer.hpp"

namespace troupe::hbase {

/// hbase:meta's order: by table, start key and creation time, which commas divide.
std::strong_ordering compare_meta_keys(std::string_view left, std::string_view right);

/// The rows of one system region, in its order.
class system_rows {
public:
    system_rows(directory_ptr source, region_id region);

    system_rows(const system_rows&) = delete;
    system_rows& operator=(const system_rows&) = delete;

    /// Throws `error` (access_denied). As in HBase, every user may read hbase:meta.
    void require_readable(const viewer& caller) const;

    /// Positions from `first` up to but not including `last`.
    struct interval {
        std::size_t first = 0;
        std::size_t last = 0;
    };

    /// The rows that the scan's bounds admit, whatever its direction.
    interval select(const scan& bounds) const;

    std::string_view key(std::size_t position) const {
        return rows_[position].key;
    }

    /// Sorted. Their stamp is zero, since clients ask for what is older than their own clock.
    cell_list cells(std::size_t position) const;

    const table_entry& table() const {
        return *table_;
    }

    const directory_ptr& source() const {
        return source_;
    }

private:
    struct row {
        std::string_view key;
        const table_entry* table = nullptr;   ///< Null outside hbase:meta.
        const named_region* region = nullptr; ///< Null for a table's own row.
    };

    /// The first row that is not before `key`, or the first that is after it.
    std::size_t position_of(std::string_view key, bool after) const;

    directory_ptr source_;
    bool is_meta_;
    const table_entry* table_;
    std::vector<row> rows_;
    std::map<std::string, cell_list, std::less<>> grants_; ///< The rows of hbase:acl.
};

} // namespace troupe::hbase
