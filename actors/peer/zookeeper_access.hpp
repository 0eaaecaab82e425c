// How a node gets into ZooKeeper.
#pragma once

#include <memory>
#include <string>

namespace troupe {

class tls_context;

struct zookeeper_access {
    /// Only who knows it may read or change the cluster's znodes. If it is empty, anyone may.
    std::string secret{};
    std::shared_ptr<tls_context> tls{}; ///< Null for plain text.
};

} // namespace troupe
