// `troupe serve`: a node on its ports, until a signal stops it.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace troupe {

/// As given on the command line. What is unset comes from the file, or else has its default.
struct serve_options {
    std::string config;
    std::optional<std::string> data;
    std::optional<std::string> bind;
    std::optional<std::string> advertise;
    std::optional<std::string> port_offset;
    std::optional<std::string> memory;
    std::optional<std::string> loops;
    std::optional<std::string> zookeeper;
    std::optional<std::string> cluster;
    std::optional<std::string> zone;
    std::vector<std::string> bulk_load_from;
    std::optional<std::string> log_format;
    bool insecure = false;
};

/// Returns the exit status. Throws `error` if the node cannot start.
int run_serve(const serve_options& options);

} // namespace troupe
