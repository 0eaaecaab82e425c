// Real nodes that require logins, with certificates from `troupe secure`.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "actors/client/client.hpp"
#include "tests/support/server.hpp"
#include "tests/support/temporary_directory.hpp"

namespace troupe::testing {

/// The superusers are `admin`, who has a certificate, and the group `ops`.
class keys {
public:
    /// With `zookeeper`, for a cluster.
    explicit keys(const std::string& zookeeper = {});

    /// For a node's configuration file.
    const std::string& settings() const {
        return settings_;
    }

    client_options anonymous(const server& node) const;
    client_options of_admin(const server& node) const;
    client_options with_password(const server& node, std::string user, std::string password) const;
    client_options with_token(const server& node, std::string token) const;

    /// The options that make a `troupe` command the administrator's.
    std::vector<std::string> arguments(const server& node) const;

private:
    temporary_directory directory_;
    std::string folder_ = directory_.path() + "/keys";
    std::string settings_;
};

/// Makes the account, and returns a token of it.
std::string add_user(client& administrator, const std::string& name,
                     std::vector<std::string> groups = {});

/// One node that the tests share, each with users and tables of its own.
struct secured_node {
    secured_node();

    /// Makes the account, and logs in with a token.
    std::unique_ptr<client> user(const std::string& name, std::vector<std::string> groups = {});

    const testing::keys& keys;
    server& node;
    client root;
};

std::string audit_log_of(const server& node);

} // namespace troupe::testing
