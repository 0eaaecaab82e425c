// Finds an HBase cluster's master and the server of its hbase:meta, through ZooKeeper or through
// the registry that its servers offer.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "actors/hbase_client/server_pool.hpp"

namespace troupe::hbase {

struct registry_address {
    /// Throws `error` if it is malformed.
    static registry_address parse(std::string_view address);

    std::vector<std::string> hosts; ///< Each as `HOST:PORT`.
    std::string parent_znode;       ///< Empty for the servers' own registry.
};

/// A server is empty while the cluster has none.
struct landmarks {
    std::string cluster_id;
    std::string master{};
    std::string meta_server{};
};

class registry {
public:
    registry(server_pool& servers, registry_address address)
        : servers_(servers), address_(std::move(address)) {}

    /// Asks once, unless it knows. `reply` never runs within this call.
    void find(callback<landmarks> reply);

    /// After a failure that a new master or meta server would explain.
    void forget() {
        known_.reset();
    }

    /// After the pool's. Waits for a question to ZooKeeper, which takes seconds at most.
    void close();

private:
    void ask_zookeeper();
    void ask_server(std::size_t tries_left);
    void settle(const result<landmarks>& found);

    server_pool& servers_;
    registry_address address_;
    std::size_t next_host_ = 0;
    std::optional<landmarks> known_;
    std::vector<callback<landmarks>> waiting_;
    std::jthread zookeeper_reader_; ///< Its client blocks.
};

} // namespace troupe::hbase
