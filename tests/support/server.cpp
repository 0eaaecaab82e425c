#include "tests/support/server.hpp"

#include <fstream>

namespace troupe {

server::server(const std::string& settings, test_host host) : test_daemon(std::move(host)) {
    configure(settings);
    start_on_free_ports();
}

void server::configure(const std::string& settings) {
    std::ofstream(folder() + "/troupe.toml") << settings;
}

std::string server::address() const {
    return host() + ':' + std::to_string(port(7710));
}

std::vector<std::string> server::command() const {
    return {troupe_program(), "serve",
            "--data",         data(),
            "--port-offset",  std::to_string(port(0)),
            "--config",       folder() + "/troupe.toml"};
}

} // namespace troupe
