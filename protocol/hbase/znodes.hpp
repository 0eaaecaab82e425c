// The few znodes in which HBase's clients look for a cluster.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/hbase/directory.hpp"

namespace troupe::hbase {

struct znode {
    std::string data;
    std::vector<std::string> children;
};

/// They lie under `/hbase`, and under any other top-level name with `hbase` in it, since
/// distributions set `zookeeper.znode.parent` to the likes of `/hbase-unsecure`.
std::optional<znode> find_znode(const directory& names, std::string_view path);

} // namespace troupe::hbase
