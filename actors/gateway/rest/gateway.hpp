// Serves HBase's REST interface.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "actors/gateway/gate/client_gate.hpp"
#include "actors/gateway/tables/table_access.hpp"
#include "actors/runtime/listener.hpp"
#include "protocol/hbase/directory.hpp"

namespace troupe {

inline constexpr std::uint16_t rest_port = 8'080;

struct rest_options {
    listener_options port;
    std::vector<std::string> host_names; ///< For the guard against other origins.
    hbase::server_name server;           ///< By which HBase's clients know this node.
    std::shared_ptr<client_gate> gate{};
};

/// Serves until it is destroyed. Made and destroyed off the loops, while they run.
class rest_gateway {
public:
    /// `service_of` is called on the loop that it is given. Throws `error` if the port is busy.
    rest_gateway(runtime& loops, const rest_options& options,
                 const std::function<service&(event_loop&)>& service_of);

    std::uint16_t port() const {
        return listener_->port();
    }

private:
    table_accesses tables_;
    std::unique_ptr<listener> listener_;
};

} // namespace troupe
