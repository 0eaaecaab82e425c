// The folders that `troupe secure` hands out. Each holds all that its node or user needs.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cli/secure/certificates.hpp"

namespace troupe::secure {

/// Files by their names.
using bundle = std::map<std::string, std::string>;

/// What a cluster's certificates are issued from.
struct issuer {
    identity authority;
    std::string node_settings;    ///< The lines that every node's configuration has.
    std::string zookeeper_secret; ///< Empty for a single node.

    /// Throws `error` if the folder does not hold what `files` gave.
    static issuer read(const std::filesystem::path& folder);

    /// Without `zookeeper`, for a single node.
    static issuer create(const std::string& administrator, const std::string& zookeeper,
                         const std::string& cluster);

    bundle files() const;

    /// The first host is the one that the node is known by.
    bundle for_node(std::vector<std::string> hosts, std::chrono::days lasts) const;

    /// Java takes only whole paths, so this needs the folder that the files will lie in.
    bundle for_user(const std::string& name, const std::vector<std::string>& nodes,
                    const std::filesystem::path& folder, std::chrono::days lasts) const;
};

/// Makes the folder, which must not exist, and syncs it. Only its owner may read it.
void write_bundle(const std::filesystem::path& folder, const bundle& files);

} // namespace troupe::secure
