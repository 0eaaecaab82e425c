#include "actors/gateway/thrift/gateway.hpp"

#include <vector>

#include "actors/gateway/thrift/methods.hpp"
#include "actors/gateway/thrift/session.hpp"

namespace troupe {

thrift_gateway::thrift_gateway(runtime& loops, const thrift_options& options,
                               const std::function<service&(event_loop&)>& service_of)
    : tables_(loops, service_of, {.user = "thrift"}) {
    const auto scanners = std::make_shared<thrift::scanner_table>(
        lease_limits{.lease = options.scanner_lease * 2, .max_entries = thrift::max_scanners});
    std::vector<std::shared_ptr<thrift::backend>> backends; // One for each loop.
    backends.reserve(loops.size());
    for (std::size_t index = 0; index < loops.size(); ++index) {
        backends.push_back(std::make_shared<thrift::backend>(tables_.on(loops.loop(index)),
                                                             options.server, scanners));
    }
    const auto listen = [&](std::uint16_t port, const thrift::method_table& methods) {
        return std::make_unique<listener>(
            loops, listener_options{options.address, port, options.connections},
            client_gate::guard(options.gate, [backends, &methods](const connection_ptr& link) {
                const auto& node = backends[link->loop().index()];
                return thrift::make_session(link, node, methods);
            }));
    };
    one_ = listen(options.one_port, thrift::one::methods());
    two_ = listen(options.two_port, thrift::two::methods());
}

} // namespace troupe
