// The requests that the coordinator serves. Each is answered when its work is done and durable,
// with its `reply` type. One that fails has changed nothing.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "protocol/model/catalog.hpp"
#include "protocol/model/error.hpp"
#include "protocol/model/status.hpp"

namespace troupe {

struct access_request;
struct access_reply;
using access_reply_ptr = std::shared_ptr<const access_reply>;

namespace admin {

struct read_catalog {
    using reply = catalog_ptr;
};

/// Waits, for a few seconds at most, while a region of the table is held or failing over.
struct locate_table {
    using reply = table_entry_ptr;
    table_name table;
};

struct read_status {
    using reply = cluster_status;
};

struct create_namespace {
    using reply = done;
    std::string name;
    attribute_map properties;
};

struct alter_namespace {
    using reply = done;
    std::string name;
    attribute_map properties; ///< Replaces them all.
};

struct drop_namespace {
    using reply = done;
    std::string name;
};

struct create_table {
    using reply = done;
    table_schema schema;
    std::vector<std::string> split_keys;
    std::string owner; ///< Gets every right on the table. The access check names the caller.
};

/// Replaces the schema, online. Families that it leaves out are dropped with their data.
struct alter_table {
    using reply = done;
    table_schema schema;
};

struct add_family {
    using reply = done;
    table_name table;
    family_schema family;
};

struct alter_family {
    using reply = done;
    table_name table;
    family_schema family;
};

struct drop_family {
    using reply = done;
    table_name table;
    std::string family;
};

struct enable_table {
    using reply = done;
    table_name table;
};

struct disable_table {
    using reply = done;
    table_name table;
};

/// Needs a disabled table, and leaves it enabled.
struct truncate_table {
    using reply = done;
    table_name table;
    bool keep_splits = false;
};

struct drop_table {
    using reply = done;
    table_name table;
};

/// A region if `region` is set, and otherwise every region of the table.
struct region_selection {
    table_name table;
    region_id region{};
};

struct flush {
    using reply = done;
    region_selection regions;
};

struct compact {
    using reply = done;
    region_selection regions;
    bool major = false;
    std::optional<std::string> family;
};

/// At `key`, or each region at its middle key. A region with too few rows is left alone.
struct split {
    using reply = done;
    region_selection regions;
    std::optional<std::string> key;
};

struct merge {
    using reply = done;
    std::vector<region_id> regions;
};

struct assign_region {
    using reply = done;
    region_id region{};
};

struct unassign_region {
    using reply = done;
    region_id region{};
};

/// Gives the region a new primary. With nowhere to go, it starts a new epoch where it is.
struct move_region {
    using reply = done;
    region_id region{};
    node_id to{}; ///< Zero for the coordinator's choice.
};

/// Starts a round of the balancer now.
struct balance {
    using reply = bool; ///< False if the balancer is switched off.
};

/// Starts moving the node's copies away, or with `draining` false lets it take copies again.
struct drain_node {
    using reply = done;
    node_id node{};
    bool draining = true;
};

/// Forgets a node that is drained or down. Refused if it has a region's only in-sync copy.
struct remove_node {
    using reply = done;
    node_id node{};
};

/// Looks for holes in the catalog, reads every checksum, and compares each region's copies.
struct check {
    using reply = check_report;
    std::optional<table_name> table; ///< Nothing for all tables and snapshots.
};

struct truncate_region {
    using reply = done;
    region_id region{};
};

struct take_snapshot {
    using reply = done;
    std::string name;
    table_name table;
    std::chrono::seconds time_to_live{0};
    bool skip_flush = false;
    std::string owner;
};

struct clone_snapshot {
    using reply = done;
    std::string name;
    table_name table;
    bool with_grants = false; ///< Adds those that the table had when the snapshot was taken.
    std::string owner;        ///< As for `create_table`.
};

/// Needs the snapshot's table to be disabled, and leaves it so.
struct restore_snapshot {
    using reply = done;
    std::string name;
    bool with_grants = false;
    std::string owner; ///< As for `create_table`, if the table has to be made.
};

struct drop_snapshot {
    using reply = done;
    std::string name;
};

struct set_switch {
    using reply = bool; ///< Its state before.
    cluster_switch which{};
    bool on = true;
};

enum class peer_action : std::uint8_t {
    add,
    alter, ///< Replaces its choice of tables, and its configuration.
    remove,
    enable, ///< Also forgets what it has missed.
    disable,
    note_missed, ///< From a node that sends it changes.
};

struct change_peer {
    using reply = done;
    std::string name;
    peer_action action{};
    feed_peer_ptr peer{}; ///< To add or alter it.
    table_name table{};   ///< Whose changes it has missed.
};

/// Reads or changes accounts and grants: see access_requests.hpp.
struct access_control {
    using reply = access_reply_ptr;
    std::shared_ptr<const access_request> access;
};

} // namespace admin

using admin_request = std::variant<
    admin::read_catalog, admin::locate_table, admin::read_status, admin::create_namespace,
    admin::alter_namespace, admin::drop_namespace, admin::create_table, admin::alter_table,
    admin::add_family, admin::alter_family, admin::drop_family, admin::enable_table,
    admin::disable_table, admin::truncate_table, admin::drop_table, admin::flush, admin::compact,
    admin::split, admin::merge, admin::assign_region, admin::unassign_region, admin::move_region,
    admin::truncate_region, admin::take_snapshot, admin::clone_snapshot, admin::restore_snapshot,
    admin::drop_snapshot, admin::set_switch, admin::balance, admin::drain_node, admin::remove_node,
    admin::check, admin::change_peer, admin::access_control>;

using admin_reply = std::variant<done, bool, catalog_ptr, table_entry_ptr, cluster_status,
                                 check_report, access_reply_ptr>;

} // namespace troupe
