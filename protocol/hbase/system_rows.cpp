#include "protocol/hbase/system_rows.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/core.h>

#include "protocol/hbase/descriptors.hpp"
#include "protocol/hbase/wire.hpp"
#include "protocol/model/security.hpp"

namespace troupe::hbase {
namespace {

/// An absent part sorts before an empty one.
struct meta_key {
    std::string_view table;
    std::optional<std::string_view> start;
    std::optional<std::string_view> created;

    auto operator<=>(const meta_key&) const = default;
};

meta_key divide(std::string_view key) {
    const std::size_t first = key.find(',');
    if (first == std::string_view::npos) {
        return {key};
    }
    const std::size_t last = key.rfind(',');
    if (last == first) {
        return {key.substr(0, first), key.substr(first + 1)};
    }
    return {key.substr(0, first), key.substr(first + 1, last - first - 1), key.substr(last + 1)};
}

using column_map = std::map<std::string, std::string>;

void add_location(const named_region& region, const directory& names, column_map& columns) {
    const server_name& server = names.server_of(region);
    const std::string suffix = replica_suffix(region.replica);
    columns["seqnumDuringOpen" + suffix] = encode_counter(region.open_sequence());
    columns["server" + suffix] = server.address();
    columns["serverstartcode" + suffix] = encode_counter(raw(server.started));
    columns["sn" + suffix] = server.text();
    columns["state" + suffix] = region.is_open() ? "OPEN" : "CLOSED";
}

cell_list region_cells(const named_region& region, const directory& names) {
    column_map columns;
    const auto stored = [](const pb::RegionInfo& info) {
        return std::string(protobuf_magic) + info.SerializeAsString();
    };
    const pb::RegionInfo own = to_message(region);
    // Their columns are numbered in four digits.
    const auto& parents = region.descriptor->merged_from;
    for (std::size_t number = 0; number < std::min<std::size_t>(parents.size(), 10'000); ++number) {
        pb::RegionInfo parent = own;
        parent.set_created(raw(parents[number].created));
        parent.set_start_key(parents[number].start);
        if (number + 1 < parents.size()) {
            parent.set_end_key(parents[number + 1].start);
        }
        columns[fmt::format("merge{:04}", number)] = stored(parent);
    }
    columns["regioninfo"] = stored(own);
    add_location(region, names, columns);
    for (const named_region& replica : region.read_replicas) {
        add_location(replica, names, columns);
    }
    cell_list cells;
    for (const auto& [qualifier, value] : columns) {
        cells.add({"info", qualifier, value, stamp{0}});
    }
    return cells;
}

table_name system_table_of(region_id region) {
    if (region == acl_region) {
        return {"hbase", "acl"};
    }
    return {"hbase", region == meta_region ? "meta" : "namespace"};
}

/// A row for the cluster, and for each namespace and table, with a column
/// `HOLDER,FAMILY,QUALIFIER`.
std::map<std::string, cell_list, std::less<>> rows_of(const grant_map& grants) {
    std::map<std::string, column_map> columns;
    for (const auto& [where, holders] : grants) {
        const std::string outer = where.is_global() ? "hbase:acl" : '@' + where.name_space;
        column_map& row = columns[where.table.empty() ? outer : where.table_name().text()];
        for (const auto& [holder, held] : holders) {
            row[holder + (where.family.empty() ? "" : ',' + where.family) +
                (where.qualifier ? ',' + *where.qualifier : "")] = letters_of(held);
        }
    }
    std::map<std::string, cell_list, std::less<>> rows;
    for (const auto& [key, row] : columns) {
        for (const auto& [qualifier, letters] : row) {
            rows[key].add({"l", qualifier, letters, stamp{0}});
        }
    }
    return rows;
}

} // namespace

std::strong_ordering compare_meta_keys(std::string_view left, std::string_view right) {
    return divide(left) <=> divide(right);
}

system_rows::system_rows(directory_ptr source, region_id region)
    : source_(std::move(source)), is_meta_(region == meta_region),
      table_(source_->table(system_table_of(region)).entry.get()) {
    if (region == acl_region) {
        grants_ = rows_of(security_of(source_->catalog()).grants);
        for (const auto& [key, cells] : grants_) {
            rows_.push_back({key});
        }
        return;
    }
    if (!is_meta_) {
        for (const auto& [name, properties] : source_->catalog().namespaces) {
            rows_.push_back({name});
        }
        return;
    }
    for (const auto& [name, table] : source_->tables()) {
        if (table->entry.get() == table_) {
            continue;
        }
        rows_.push_back({name, table->entry.get()});
        for (const named_region& named : table->regions) {
            rows_.push_back({named.name, named.table, &named});
        }
    }
}

void system_rows::require_readable(const viewer& caller) const {
    if (!is_meta_) {
        caller.require("scan", rights::read, scope::of(table_->schema->name));
    }
}

std::size_t system_rows::position_of(std::string_view key, bool after) const {
    const auto precedes = [&](const row& candidate) {
        const auto order = is_meta_ ? compare_meta_keys(candidate.key, key) : candidate.key <=> key;
        return after ? std::is_lteq(order) : std::is_lt(order);
    };
    return std::ranges::partition_point(rows_, precedes) - rows_.begin();
}

system_rows::interval system_rows::select(const scan& bounds) const {
    const std::string& low = bounds.reversed ? bounds.stop : bounds.start;
    const std::string& high = bounds.reversed ? bounds.start : bounds.stop;
    const bool include_low = bounds.reversed ? bounds.include_stop : bounds.include_start;
    const bool include_high = bounds.reversed ? bounds.include_start : bounds.include_stop;
    const std::size_t first = position_of(low, !include_low);
    return {first, high.empty() ? rows_.size() : std::max(first, position_of(high, include_high))};
}

cell_list system_rows::cells(std::size_t position) const {
    const row& made = rows_[position];
    if (made.region != nullptr) {
        return region_cells(*made.region, *source_);
    }
    if (const auto granted = grants_.find(made.key); granted != grants_.end()) {
        return granted->second;
    }
    cell_list cells;
    if (made.table != nullptr) {
        cells.add({"table", "state", encode_table_state(*made.table), stamp{0}});
    } else {
        const auto& [name, properties] = *source_->catalog().namespaces.find(made.key);
        cells.add({"info", "d", encode_namespace(name, properties), stamp{0}});
    }
    return cells;
}

} // namespace troupe::hbase
