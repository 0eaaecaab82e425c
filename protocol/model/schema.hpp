// Tables and families. Attributes are kept as the user gave them; settings are what they mean.
#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/model/ids.hpp"
#include "protocol/model/write.hpp"

namespace troupe {

using attribute_map = std::map<std::string, std::string, std::less<>>;

struct table_name {
    std::string name_space = "default";
    std::string qualifier;

    /// Reads `table` or `namespace:table`. Throws `error` if HBase would refuse the name.
    static table_name parse(std::string_view text);

    /// Without the namespace if that is `default`.
    std::string text() const;

    /// `hbase:meta`, `hbase:namespace` and `hbase:acl` are views that gateways make of the catalog.
    bool is_system_view() const {
        return name_space == "hbase" &&
               (qualifier == "meta" || qualifier == "namespace" || qualifier == "acl");
    }

    auto operator<=>(const table_name&) const = default;
};

enum class keep_deleted : std::uint8_t { no, yes, until_expired };
enum class compression : std::uint8_t { none, lz4, zstandard };

struct family_settings {
    std::uint32_t max_versions = 1;
    std::uint32_t min_versions = 0;
    std::chrono::milliseconds time_to_live = cell::forever;
    keep_deleted keep_deleted_cells = keep_deleted::no;
    bool new_version_behavior = false;
    troupe::compression compression = compression::none;
    bool bloom_filter = true;
    std::uint32_t block_size = 64 << 10;
    bool in_memory = false;
    bool cache_blocks = true;
    std::uint32_t fewest_to_compact = 3; ///< Segments, for a minor compaction.
    bool fed = false;                    ///< REPLICATION_SCOPE: its changes go into the feed.
};

struct family_schema {
    std::string name;
    attribute_map attributes;    ///< VERSIONS, TTL and the like, under HBase's names.
    attribute_map configuration; ///< HBase's per-family CONFIGURATION.
    family_id id{};              ///< Set by the coordinator.
    family_settings settings;    ///< Set by `resolve`.
};

struct table_settings {
    bool read_only = false;
    troupe::durability durability = durability::table_default;
    std::optional<std::uint64_t> max_region_size;
    std::optional<std::uint64_t> flush_size;
    /// In place of the node's, and counting a cell's whole key as HBase does. Zero for no limit.
    std::optional<std::uint64_t> max_cell_size;
    std::uint32_t copies = 3;        ///< COPIES: how many nodes of a cluster hold each region.
    std::uint32_t read_replicas = 1; ///< REGION_REPLICATION: how many HBase's clients are shown.
    bool split_enabled = true;
    bool merge_enabled = true;
    bool compaction_enabled = true;
    std::chrono::milliseconds feed_time_to_live{}; ///< FEED_TTL: how long changes are kept.
    std::uint64_t feed_size = 0; ///< FEED_SIZE: how many bytes of them each region keeps.
};

struct table_schema {
    table_name name;
    std::vector<family_schema> families; ///< Sorted by name, by `resolve`.
    attribute_map attributes;
    table_id id{};           ///< Set by the coordinator.
    table_settings settings; ///< Set by `resolve`.

    const family_schema* find_family(std::string_view family) const {
        for (const family_schema& candidate : families) {
            if (candidate.name == family) {
                return &candidate;
            }
        }
        return nullptr;
    }
};

/// Sorts the families and derives all settings from the attributes. Throws `error` for a bad name
/// or value, or for an attribute that would change results or safety and that Troupe lacks.
void resolve(table_schema& schema);

} // namespace troupe
