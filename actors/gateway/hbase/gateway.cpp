#include "actors/gateway/hbase/gateway.hpp"

#include <array>
#include <climits>

#include <unistd.h>

#include "actors/gateway/hbase/bulk_loader.hpp"
#include "actors/gateway/hbase/gateway_state.hpp"
#include "actors/gateway/hbase/rpc_session.hpp"
#include "actors/gateway/zookeeper/session.hpp"
#include "protocol/model/digits.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe {
namespace {

std::string name_for(const std::string& address) {
    if (address != "0.0.0.0" && address != "::") {
        return address;
    }
    std::array<char, HOST_NAME_MAX + 1> name{};
    ::gethostname(name.data(), name.size() - 1);
    return name.data();
}

void expire_from_now_on(event_loop& loop, const std::shared_ptr<hbase::shared_state>& state) {
    loop.after(state->scanners.lease() / 4, [&loop, weak = std::weak_ptr(state)] {
        if (const auto alive = weak.lock()) {
            alive->scanners.expire(std::chrono::steady_clock::now());
            expire_from_now_on(loop, alive);
        }
    });
}

} // namespace

hbase::server_name advertised_name(const hbase_options& options) {
    hbase::server_name server{options.advertise, options.rpc_port, wall_clock()};
    if (server.host.empty()) {
        server.host = name_for(options.address);
        return server;
    }
    bool valid = true;
    if (const std::size_t colon = server.host.find(':'); colon != std::string::npos) {
        const std::string_view port = std::string_view(options.advertise).substr(colon + 1);
        server.port = parse_number<std::uint16_t>(port).value_or(0);
        valid = server.port != 0;
        server.host.resize(colon);
    }
    const auto in_host_name = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '.' || letter == '-' || letter == '_';
    };
    if (!valid || server.host.empty() || !std::ranges::all_of(server.host, in_host_name)) {
        throw error(error_code::invalid_argument,
                    "cannot advertise " + quote(options.advertise) +
                        "; give a host name or an IPv4 address, as HOST or HOST:PORT");
    }
    return server;
}

hbase_gateway::hbase_gateway(runtime& loops, const hbase_options& options,
                             const std::function<service&(event_loop&)>& service_of)
    : server_(advertised_name(options)),
      loader_(std::make_shared<hbase::bulk_loader>(options.bulk_load_from)) {
    run_and_wait(loops.loop(0), [&] { server_.node = service_of(loops.loop(0)).self(); });
    server_.checks_access = service_of(loops.loop(0)).guard() != nullptr;
    const auto shared = std::make_shared<hbase::shared_state>(server_, options.scanner_lease);
    shared->switch_compactions = options.switch_compactions;
    shared->loader = loader_;
    shared->gate = options.gate;
    std::vector<std::shared_ptr<hbase::gateway_state>> states; // One for each loop.
    for (std::size_t index = 0; index < loops.size(); ++index) {
        event_loop& loop = loops.loop(index);
        run_and_wait(loop, [&] {
            states.push_back(
                std::make_shared<hbase::gateway_state>(loop, service_of(loop), shared));
        });
    }
    rpc_ = std::make_unique<listener>(
        loops, listener_options{options.address, options.rpc_port, options.connections},
        client_gate::guard(options.gate, [states](connection_ptr link) {
            const auto& state = states[link->loop().index()];
            return hbase::make_rpc_session(std::move(link), state);
        }));
    zookeeper_ = std::make_unique<listener>(
        loops,
        listener_options{options.address, options.zookeeper_port, options.zookeeper_connections},
        client_gate::guard(options.gate, [states](connection_ptr link) {
            const auto& state = states[link->loop().index()];
            return hbase::make_zookeeper_session(std::move(link), [state] {
                state->require_in_touch();
                return state->names();
            });
        }));
    run_and_wait(loops.loop(0), [&] { expire_from_now_on(loops.loop(0), shared); });
}

hbase_gateway::~hbase_gateway() {
    loader_->stop();
}

std::uint16_t hbase_gateway::rpc_port() const {
    return rpc_->port();
}

std::uint16_t hbase_gateway::zookeeper_port() const {
    return zookeeper_->port();
}

} // namespace troupe
