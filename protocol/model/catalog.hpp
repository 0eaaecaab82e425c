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

    bool operator==(const former_region&) const = default;
};

/// One node's copy of a region.
struct replica {
    node_id node{};
    bool in_sync = true; ///< It holds every committed write, and so may become the primary.

    bool operator==(const replica&) const = default;
};

struct region_descriptor {
    region_id id{};
    key_range range;
    stamp created{}; ///< Later than that of any region that it replaced. Part of its HBase name.
    troupe::epoch epoch{1};
    bool assigned = true;                   ///< False after `unassign_region`.
    std::vector<former_region> merged_from; ///< In key order.
    bool chosen_start = false;              ///< A user chose it, so only a user's merge removes it.

    /// The primary, which is in sync, and then the backups. Empty on a single node.
    std::vector<replica> replicas;
    std::uint64_t revision = 0; ///< Rises whenever `replicas` changes or a proposal is answered.

    /// When its rows' history began: at a create, truncation or restore, but not a split or merge.
    stamp began{};

    node_id primary() const {
        return replicas.empty() ? node_id{} : replicas.front().node;
    }

    /// Null if the node has no copy.
    const replica* replica_on(node_id node) const;

    bool operator==(const region_descriptor&) const = default;
};

/// The in-sync set never shrinks below this.
std::size_t fewest_in_sync(const table_schema& schema);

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
    table_entry_ptr table; ///< As it was. Its regions have ids of their own, and serve no request.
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

enum class node_state : std::uint8_t {
    active,
    draining, ///< Its copies move to other nodes, and it gets no new ones.
    lost,     ///< Its data is gone for good. The entry stays while a region names it.
};

struct node_entry {
    std::string host; ///< As clients and other nodes reach it.
    std::uint16_t port_offset = 0;
    std::string zone;
    stamp started{}; ///< Its incarnation: later with each start.
    node_state state = node_state::active;

    /// As `host:7710` or `[::1]:7710`, for the port that is `usual` without an offset.
    std::string address(std::uint16_t usual) const;

    bool operator==(const node_entry&) const = default;
};

struct feed_peer;
using feed_peer_ptr = std::shared_ptr<const feed_peer>;
struct security_state;

struct catalog {
    std::string cluster_id;
    std::uint64_t version = 0; ///< Rises with every change.
    std::map<std::string, attribute_map, std::less<>> namespaces;
    std::map<table_name, table_entry_ptr> tables;
    std::map<std::string, snapshot_entry, std::less<>> snapshots;
    std::map<cluster_switch, bool> switches; ///< Holds every switch.
    std::uint64_t id_limit = 1; ///< Ids below this may be in use, even if nothing names them.

    /// The changes being prepared, each with the regions that it derives. While one is listed,
    /// nodes keep those regions' data, and the regions held for it stay held.
    std::map<change_id, std::vector<region_id>> changes;

    std::map<node_id, node_entry> nodes; ///< Empty on a single node.
    node_id coordinator{};
    troupe::epoch coordinator_epoch{}; ///< Rises whenever a node takes over.
    /// Only a coordinator raises it, so that it can tell whether a write in doubt was stored.
    std::uint64_t coordinator_writes = 0;

    std::map<std::string, feed_peer_ptr, std::less<>> peers{};

    /// Accounts, grants and keys, or null. It is never sent to a client.
    std::shared_ptr<const security_state> security;

    /// Throws `error` (table_not_found).
    const table_entry_ptr& table(const table_name& name) const;
};

using catalog_ptr = std::shared_ptr<const catalog>;

/// That of a cluster, or a single node, with no tables yet.
catalog new_catalog(std::string cluster_id);

} // namespace troupe
