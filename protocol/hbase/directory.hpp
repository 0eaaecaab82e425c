// A catalog as HBase's clients see it: with names for its regions, and with HBase's system
// tables, which are views of it. Immutable, and so shared freely.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "protocol/model/catalog.hpp"
#include "protocol/model/request.hpp"

namespace troupe {

inline constexpr std::uint16_t hbase_rpc_port = 16'000;

} // namespace troupe

namespace troupe::hbase {

inline constexpr region_id meta_region{std::numeric_limits<std::uint64_t>::max()};
inline constexpr region_id namespace_region{raw(meta_region) - 1};
inline constexpr region_id acl_region{raw(meta_region) - 2};

inline bool is_system_region(region_id region) {
    return region >= acl_region;
}

/// A node, which is both a master and a region server.
struct server_name {
    std::string host;
    std::uint16_t port = 0;
    stamp started{};
    node_id node{};
    bool checks_access = false; ///< Known only of this node.

    /// As `HOST:PORT`.
    std::string address() const;

    /// As `HOST,PORT,STARTED`.
    std::string text() const;
};

/// As in the names of regions and of hbase:meta's columns. Empty for the primary.
std::string replica_suffix(std::uint32_t replica);

/// A region, or one of the read replicas that REGION_REPLICATION adds to it.
struct named_region {
    std::string name;         ///< `TABLE,START KEY,CREATED[_REPLICA].ENCODED NAME.`
    std::string encoded_name; ///< The MD5 of what precedes it in the name.
    const table_entry* table = nullptr;
    const region_descriptor* descriptor = nullptr;
    std::uint32_t replica = 0;
    std::vector<named_region> read_replicas{}; ///< Numbered from 1.

    bool is_open() const {
        return table->enabled && descriptor->assigned;
    }

    /// Read replicas are dealt out to the backups that are in sync, or else left with the primary.
    node_id node() const;

    /// Rises whenever `node` changes.
    std::uint64_t open_sequence() const;

    /// HBase's clients must go to the right server themselves, or their caches would never heal.
    troupe::reach reach() const {
        return replica == 0 ? reach::local_primary : reach::local_copy;
    }

    /// Throws `error` for a read replica.
    void require_writable() const;
};

struct named_table {
    std::string name;
    table_entry_ptr entry;
    std::vector<named_region> regions;
};

using region_list = std::vector<const named_region*>;

class directory {
public:
    using table_map = std::map<std::string_view, std::shared_ptr<const named_table>>;

    /// Takes from `previous`, if there is one, the names of the regions that it has too.
    directory(catalog_ptr contents, const server_name& server, const directory* previous = nullptr);

    const troupe::catalog& catalog() const {
        return *catalog_;
    }

    /// This node. It is the master, and the server of the system tables, for those who ask it.
    const server_name& server() const {
        return server(self_);
    }

    /// If so, there is a table hbase:acl.
    bool checks_access() const {
        return checks_access_;
    }

    /// By node, whether they are up or not.
    const std::map<node_id, server_name>& servers() const {
        return servers_;
    }

    /// This node's, for one that the catalog lacks.
    const server_name& server(node_id node) const;

    const server_name& server_of(const named_region& region) const {
        return server(region.node());
    }

    /// Those that have not been lost for good, with this node first.
    std::vector<const server_name*> members() const;

    /// Of any incarnation. Throws `error` (invalid_argument).
    const server_name& server_at(std::string_view host, std::uint32_t port) const;

    const table_map& tables() const {
        return tables_;
    }

    const named_table* find_table(std::string_view name) const;

    /// Throws `error` (table_not_found).
    const named_table& table(const table_name& name) const;

    /// By server, the open regions and read replicas of one table, or of all.
    std::map<node_id, region_list> open_regions(const named_table* only = nullptr) const;

    /// By its full or its encoded name. Throws `error` (region_not_found).
    const named_region& region(std::string_view name) const;

    /// The same, for a region server's calls. Throws `error` (region_not_serving).
    const named_region& open_region(std::string_view name) const;

    /// The same, for its rows. Throws `java_exception` if they are on another node.
    const named_region& served_region(std::string_view name) const;

private:
    void add(const table_entry_ptr& entry, const directory* previous);
    const named_region* find_region(std::string_view name) const;

    catalog_ptr catalog_;
    node_id self_;
    bool checks_access_;
    std::map<node_id, server_name> servers_;
    table_map tables_;
    absl::flat_hash_map<std::string_view, const named_region*> regions_; ///< By encoded name.
};

using directory_ptr = std::shared_ptr<const directory>;

} // namespace troupe::hbase
