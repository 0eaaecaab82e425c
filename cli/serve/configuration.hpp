// A server's settings: the command line over the TOML file over the defaults.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "actors/node/node_settings.hpp"
#include "actors/telemetry/dashboard/log.hpp"
#include "cli/serve/command.hpp"
#include "cli/serve/security.hpp"

namespace troupe {

struct configuration {
    std::string data;
    std::string bind = "127.0.0.1";
    std::string advertise;
    /// For the guard of every HTTP port: the names given, the advertised one and the machine's.
    std::vector<std::string> http_hosts;
    std::vector<std::string> bulk_load_from;
    std::uint16_t port_offset = 0;
    bool insecure = false;
    security_settings security;
    telemetry::log_format log_format = telemetry::log_format::text;
    bool has_telemetry = true;
    std::chrono::milliseconds slow_request{100};
    node_settings node;
};

/// Throws `error`, naming the setting, for one that is unknown or has a bad value.
configuration configure(const serve_options& options);

} // namespace troupe
