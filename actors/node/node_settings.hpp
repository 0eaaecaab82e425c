// What an operator, or a test, can set about a node.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "actors/peer/zookeeper_access.hpp"
#include "protocol/model/catalog.hpp"
#include "protocol/model/request.hpp"

namespace troupe {

/// How a node takes part in a cluster.
struct cluster_settings {
    std::string zookeeper; ///< Its connection string.
    std::string name;
    std::string bind; ///< The address to take other nodes' connections on.
    node_entry self;  ///< Its host, port offset and zone.
    /// Asked now and then while the node waits for ZooKeeper at its start.
    std::function<bool()> gives_up = [] { return false; };
    std::shared_ptr<tls_context> tls{}; ///< Between nodes. Null for plain text.
    troupe::zookeeper_access zookeeper_access{};
};

struct node_settings {
    std::optional<cluster_settings> cluster; ///< Nothing for a single node.
    std::size_t memory = std::size_t{1} << 30;
    std::size_t loops = 1;
    request_limits limits;
    std::uint64_t max_region_size = std::uint64_t{2} << 30;
    std::size_t flush_size = std::size_t{64} << 20;
    std::uint64_t log_file_size = std::uint64_t{32} << 20;
    std::chrono::milliseconds scanner_lease{60'000};

    /// Called, on any thread, when a write to the disk has failed or the cluster has removed the
    /// node. It confirms no write that is in doubt, and must be destroyed; a restart finds out what
    /// the disk holds.
    std::function<void(const error&)> on_halt = [](const error&) {};
};

/// How `memory` is divided.
struct memory_shares {
    explicit memory_shares(const node_settings& settings)
        : memstores(std::min<std::size_t>(settings.memory / 4, 1 << 30)),
          requests(std::min<std::size_t>(settings.memory / 32, 256 << 20)),
          nonces(std::min<std::size_t>(settings.memory / 32, 64 << 20)),
          history(settings.cluster ? std::min<std::size_t>(settings.memory / 8, 512 << 20) : 0),
          blocks(settings.memory - memstores - requests - nonces - history -
                 overhead(settings.memory)) {}

    std::size_t memstores;
    std::size_t requests;
    std::size_t nonces;
    std::size_t history; ///< Log entries, for copies that lag.
    std::size_t blocks;

private:
    /// The program, its buffers and what the allocator holds in reserve.
    static std::size_t overhead(std::size_t total) {
        return std::min<std::size_t>(total / 4, (total / 16) + (32 << 20));
    }
};

} // namespace troupe
