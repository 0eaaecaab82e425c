#include "tests/support/server.hpp"

#include <fstream>
#include <stdexcept>

#include <unistd.h>

namespace troupe {

server::server(const std::string& settings) {
    std::ofstream(directory_.path() + "/troupe.toml") << settings;
    // All of these ports lie below those that the kernel gives to outgoing connections.
    constexpr int offsets = 90;
    for (int tried = 0; tried < offsets; ++tried) {
        port_offset_ = 7'000 + (100 * ((::getpid() + tried) % offsets));
        if (try_start()) {
            return;
        }
        if (const auto ended = running_->wait(); ended.output.find("port") == std::string::npos) {
            throw std::runtime_error(ended.output);
        }
    }
    throw std::runtime_error("no port offset is free");
}

bool server::try_start() {
    running_.emplace(std::vector<std::string>{troupe_program(), "serve", "--data", data(),
                                              "--port-offset", std::to_string(port_offset_),
                                              "--config", directory_.path() + "/troupe.toml"});
    return running_->await_line("ready");
}

void server::start() {
    if (!try_start()) {
        throw std::runtime_error(running_->wait().output);
    }
}

command_result server::stop(int signal) {
    running_->signal(signal);
    return running_->wait();
}

std::string server::address() const {
    return "127.0.0.1:" + std::to_string(port(7710));
}

} // namespace troupe
