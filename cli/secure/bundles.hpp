// The folders that `troupe secure` hands out. Each holds all that its node or user needs.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/secure/certificates.hpp"

namespace troupe::secure {

/// Files by their names.
using bundle = std::map<std::string, std::string>;

/// What a cluster's certificates are issued from.
struct issuer {
    identity authority;
    std::string node_settings; ///< The lines that every node's configuration has.
    bundle zookeeper_files{};  ///< Those that every node of a cluster has.

    /// Throws `error` if the folder does not hold what `files` gave.
    static issuer read(const std::filesystem::path& folder);

    /// For a single node.
    static issuer create(const std::string& administrator);

    /// `zookeeper_ca` is the path of the authority of its certificates, if it takes TLS.
    void form_cluster(const std::string& name, const std::string& zookeeper,
                      const std::optional<std::string>& zookeeper_ca, bool allows_plain_text);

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
