// A cluster or a Kafka topic to which the nodes send their changes.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "protocol/model/catalog.hpp"

namespace troupe {

/// Every client may read this, so it holds no secret.
struct feed_peer {
    std::string address;
    bool enabled = true;
    /// If set, it takes all that `namespaces` and `tables` do not name; otherwise, only that.
    bool all_tables = true;
    std::set<std::string> namespaces{};
    std::map<table_name, std::set<std::string>> tables{}; ///< With no families, the whole table.

    // Set by the coordinator.
    stamp added{};                 ///< It gets the changes since. No other peer has the same.
    std::set<table_name> missed{}; ///< Those with changes that were dropped before it had them.

    /// Whether it is sent this family's changes.
    bool takes(const table_name& table, const family_schema& family) const;

    bool operator==(const feed_peer&) const = default;
};

/// Throws `error` (peer_not_found).
const feed_peer& find_peer(const catalog& contents, std::string_view name);

/// What a peer's address names.
struct peer_target {
    std::string servers; ///< As `host:port,host:port`: Troupe's native ports, or Kafka's brokers.
    std::string topic;   ///< Empty for a Troupe cluster.

    /// Reads `host:7710,...`, HBase's `host,...:2181:/hbase`, or `kafka://host:9092,.../topic`.
    /// Throws `error` (invalid_argument).
    static peer_target parse(std::string_view address);
};

} // namespace troupe
