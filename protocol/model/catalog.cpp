#include "protocol/model/catalog.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "protocol/model/error.hpp"

namespace troupe {

const region_descriptor& table_entry::region_holding(std::string_view row) const {
    const auto after = std::ranges::partition_point(
        regions, [&](const region_descriptor& region) { return region.range.start <= row; });
    ensure(after != regions.begin(), "a table's regions cover every key");
    return *std::prev(after);
}

const table_entry_ptr& catalog::table(const table_name& name) const {
    const auto found = tables.find(name);
    if (found == tables.end()) {
        throw error(error_code::table_not_found,
                    fmt::format("table {} does not exist", quote(name.text())));
    }
    return found->second;
}

const replica* region_descriptor::replica_on(node_id node) const {
    const auto found = std::ranges::find(replicas, node, &replica::node);
    return found == replicas.end() ? nullptr : &*found;
}

std::size_t fewest_in_sync(const table_schema& schema) {
    return std::min<std::size_t>(2, schema.settings.copies);
}

std::string node_entry::address(std::uint16_t usual) const {
    const int port = usual + port_offset;
    return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                               : fmt::format("[{}]:{}", host, port);
}

catalog new_catalog(std::string cluster_id) {
    catalog contents{.cluster_id = std::move(cluster_id),
                     .version = 1,
                     .namespaces = {{"default", {}}, {"hbase", {}}}};
    for (std::uint8_t which = 0; which <= raw(cluster_switch::snapshot_cleanup); ++which) {
        contents.switches[cluster_switch{which}] = true;
    }
    return contents;
}

} // namespace troupe
