// Serves HBase's two Thrift services, each on its own port.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "actors/gateway/gate/client_gate.hpp"
#include "actors/gateway/tables/table_access.hpp"
#include "actors/runtime/listener.hpp"
#include "protocol/hbase/directory.hpp"

namespace troupe {

inline constexpr std::uint16_t thrift_one_port = 9'090;
inline constexpr std::uint16_t thrift_two_port = 9'091;

struct thrift_options {
    std::string address = "127.0.0.1";
    std::uint16_t one_port = thrift_one_port;
    std::uint16_t two_port = thrift_two_port;
    connection_options connections;

    /// The name by which HBase's clients know this node.
    hbase::server_name server;

    /// The node's. As in HBase's Thrift 1, an id outlasts it by as long again.
    std::chrono::milliseconds scanner_lease{60'000};

    std::shared_ptr<client_gate> gate{};
};

/// Serves until it is destroyed. Made and destroyed off the loops, while they run.
class thrift_gateway {
public:
    /// `service_of` is called on the loop that it is given. Throws `error` if a port cannot be had.
    thrift_gateway(runtime& loops, const thrift_options& options,
                   const std::function<service&(event_loop&)>& service_of);

    std::uint16_t one_port() const {
        return one_->port();
    }

    std::uint16_t two_port() const {
        return two_->port();
    }

private:
    table_accesses tables_;
    std::unique_ptr<listener> one_;
    std::unique_ptr<listener> two_;
};

} // namespace troupe
