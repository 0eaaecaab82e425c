// What exists and where: namespaces, tables, regions and snapshots, as one immutable value.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "protocol/model/bytes.hpp"
#include "protocol/model/schema.hpp"

namespace troupe {

/// A region that is no more. It ended where the next in its list starts.
struct former_region {
    std::string start;
    stamp created{};
};

struct region_descriptor {
    region_id id{};
    key_range range;
    stamp created{}; ///< Later than that of any region that it replaced. Part of its HBase name.
    troupe::epoch epoch{1};
    bool assigned = true;                   ///< False after `unassign_region`.
    std::vector<former_region> merged_from; ///< In key order.
};

struct table_entry {
    std::shared_ptr<const table_schema> schema;
    bool enabled = true;
    std::vector<region_descriptor> regions; ///< In key order, covering every key.

    const region_descriptor& region_holding(std::string_view row) const;
};

using table_entry_ptr = std::shared_ptr<const table_entry>;

struct snapshot_entry {
    std::string name;
    stamp created{};
    std::chrono::seconds time_to_live{0}; ///< Zero for ever.
    bool skip_flush = false;
    std::string owner;
    table_entry_ptr table; ///< As it was. Its regions have ids of their own, and are never opened.
};

/// HBase's switches.
enum class cluster_switch : std::uint8_t {
    balancer,
    split,
    merge,
    normalizer,
    compaction,
    catalog_janitor,
    cleaner,
    snapshot_cleanup,
};

struct catalog {
    std::string cluster_id;
    std::uint64_t version = 0; ///< Rises with every change.
    std::map<std::string, attribute_map, std::less<>> namespaces;
    std::map<table_name, table_entry_ptr> tables;
    std::map<std::string, snapshot_entry, std::less<>> snapshots;
    std::map<cluster_switch, bool> switches; ///< Holds every switch.

    /// Throws `error` (table_not_found).
    const table_entry_ptr& table(const table_name& name) const;
};

using catalog_ptr = std::shared_ptr<const catalog>;

} // namespace troupe
