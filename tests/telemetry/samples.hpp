// Catalogs and loads for the tests of telemetry.
#pragma once

#include <set>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "actors/telemetry/history/node_record.hpp"

namespace troupe::telemetry {

inline constexpr table_id sample_table{7};
inline constexpr node_id first_node{1};
inline constexpr node_id second_node{2};
inline constexpr node_id third_node{3};

inline std::string numbered(std::uint64_t number) {
    return fmt::format("row{:07}", number);
}

/// Table `t`, whose regions are numbered from 1 and led by the first of three nodes.
inline table_entry table_split_at(const std::vector<std::string>& keys) {
    table_entry table{std::make_shared<table_schema>(
        table_schema{.name = {.qualifier = "t"}, .id = sample_table})};
    for (std::size_t index = 0; index <= keys.size(); ++index) {
        table.regions.push_back(
            {.id = region_id{index + 1},
             .range = {index > 0 ? keys[index - 1] : "", index < keys.size() ? keys[index] : ""},
             .replicas = {{first_node}, {second_node}, {third_node}}});
    }
    return table;
}

/// The nodes are `n1:7710` to `n3:7710`, and the first is the one that looks.
inline cluster_view view_of(const table_entry& table, std::set<node_id> silent = {}) {
    catalog cluster = new_catalog("test");
    cluster.tables[table.schema->name] = std::make_shared<table_entry>(table);
    for (const node_id node : {first_node, second_node, third_node}) {
        cluster.nodes[node] = {.host = fmt::format("n{}", raw(node))};
    }
    return {std::make_shared<catalog>(std::move(cluster)), first_node, std::move(silent)};
}

/// Gets of one row of region 1, of a millisecond each.
inline harvest gets_of(const std::string& row, std::uint64_t count) {
    harvest gathered;
    gathered.requests.operations[raw(operation_kind::get)].latency.add(1000, count);
    gathered.requests.keys = {{{region_id{1}, row}}, count};
    return gathered;
}

} // namespace troupe::telemetry
