#include "tests/support/zookeeper.hpp"

namespace troupe {

namespace {

constexpr std::uint16_t usual_port = 2182;

} // namespace

zookeeper_server::zookeeper_server(test_host host) : test_daemon(std::move(host)) {
    start_on_free_ports();
}

std::string zookeeper_server::address() const {
    return host() + ':' + std::to_string(port(usual_port));
}

std::vector<std::string> zookeeper_server::command() const {
    return {TROUPE_SOURCE_FOLDER "/deploy/zookeeper", data(), std::to_string(port(usual_port)),
            host()};
}

zookeeper_server& shared_zookeeper() {
    static zookeeper_server shared;
    return shared;
}

} // namespace troupe
