// A cluster or a Kafka topic to which the nodes send their changes.
#pragma once

#include <map>
#include <set>
#include <string>

#include "protocol/model/schema.hpp"

namespace troupe {

/// Every client may read this, so it holds no secret.
struct feed_peer {
    std::string address;
    bool enabled = true;
    /// If set, it takes all that `namespaces` and `tables` do not name; otherwise, only that.
    bool all_tables = true;
    std::set<std::string> namespaces{};
    std::map<table_name, std::set<std::string>> tables{}; ///< With no families, the whole table.
    attribute_map configuration{};

    // Set by the coordinator.
    stamp added{};                 ///< It gets the changes since. No other peer has the same.
    std::set<table_name> missed{}; ///< Those with changes that were dropped before it had them.

    bool operator==(const feed_peer&) const = default;
};

} // namespace troupe
