// Serves HBase's clients: its RPC on one port, and the ZooKeeper face on another.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "actors/gateway/gate/client_gate.hpp"
#include "actors/node/service.hpp"
#include "actors/runtime/listener.hpp"
#include "protocol/hbase/directory.hpp"

namespace troupe {

namespace hbase {
class bulk_loader;
}

inline constexpr std::uint16_t hbase_zookeeper_port = 2'181;

struct hbase_options {
    std::string address = "127.0.0.1";
    std::uint16_t rpc_port = hbase_rpc_port;
    std::uint16_t zookeeper_port = hbase_zookeeper_port;
    connection_options connections;
    connection_options zookeeper_connections{};

    /// `HOST` or `HOST:PORT`, where clients are told to find the RPC port. If it is empty they are
    /// told `address`, or the machine's name if that is every address.
    std::string advertise;

    /// A scanner that is not asked for this long is closed.
    std::chrono::milliseconds scanner_lease{60'000};

    /// As `node::switch_compactions`. Needed in a cluster, where clients switch each server in
    /// turn.
    std::function<bool(bool)> switch_compactions{};

    /// The places under which clients may name HFiles, as `input_places` takes them.
    std::vector<std::string> bulk_load_from{};

    std::shared_ptr<client_gate> gate{};
};

/// Throws `error` if `advertise` is malformed.
hbase::server_name advertised_name(const hbase_options& options);

/// Serves until it is destroyed. Made and destroyed off the loops, while they run.
class hbase_gateway {
public:
    /// `service_of` is called on the loop that it is given. Throws `error` if a port cannot be had
    /// or an option is malformed.
    hbase_gateway(runtime& loops, const hbase_options& options,
                  const std::function<service&(event_loop&)>& service_of);
    ~hbase_gateway();

    std::uint16_t rpc_port() const;
    std::uint16_t zookeeper_port() const;

    /// The name by which its clients know this node.
    const hbase::server_name& server() const {
        return server_;
    }

private:
    hbase::server_name server_;
    std::shared_ptr<hbase::bulk_loader> loader_;
    std::unique_ptr<listener> rpc_;
    std::unique_ptr<listener> zookeeper_;
};

} // namespace troupe
