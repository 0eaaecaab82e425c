// The catalog of a cluster, in Apache ZooKeeper.
#pragma once

#include <memory>
#include <string>

#include "actors/coordinator/catalog_store.hpp"
#include "actors/peer/zookeeper_access.hpp"

namespace troupe {

/// `hosts` is ZooKeeper's connection string. The store connects, and reconnects, by itself. Throws
/// `error` (invalid_argument) for a malformed string or name.
std::unique_ptr<catalog_store> make_zookeeper_store(const std::string& hosts,
                                                    const std::string& cluster_name,
                                                    const zookeeper_access& access = {});

} // namespace troupe
