// The read-only ZooKeeper face, on which HBase's clients find the node.
#pragma once

#include <functional>
#include <memory>

#include "actors/runtime/connection.hpp"
#include "protocol/hbase/directory.hpp"

namespace troupe::hbase {

/// A client that stays silent for its session's timeout is dropped, as is any when `names` throws.
std::shared_ptr<session> make_zookeeper_session(connection_ptr link,
                                                std::function<directory_ptr()> names);

} // namespace troupe::hbase
