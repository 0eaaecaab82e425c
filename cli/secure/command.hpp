// `troupe secure`: a cluster's authority, and the certificates and settings of its nodes and users.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace troupe {

struct secure_options {
    std::string folder;
    std::vector<std::string> nodes; ///< Each `HOST`, or `HOST,ALIAS,...`.
    std::vector<std::string> users;
    int days = 825;

    // Only for a folder that has no authority yet.
    std::optional<std::string> administrator;
    std::optional<std::string> zookeeper;
    std::optional<std::string> zookeeper_ca;
    bool zookeeper_plain_text = false;
    std::optional<std::string> cluster;
};

/// Returns the exit status. Throws `error`, having written nothing, if an option is bad or it would
/// have to replace a file.
int run_secure(const secure_options& options);

} // namespace troupe
