// A node's certificates and logins: their settings, and what its ports are given.
#pragma once

#include <array>
#include <chrono>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "actors/kerberos/options.hpp"
#include "actors/runtime/connection.hpp"
#include "actors/runtime/tls_context.hpp"
#include "protocol/model/principal.hpp"

namespace troupe {

class account_desk;
class node;
class service;
class viewer;
struct configuration;

namespace security {
class audit_log;
class guards;
struct policy;
} // namespace security

/// As the setting `plain_text` calls them.
inline constexpr std::array<std::string_view, 6> port_names{"native", "hbase", "zookeeper",
                                                            "thrift", "rest",  "dashboard"};

struct security_settings {
    tls_files certificates;
    std::set<std::string, std::less<>> plain_text; ///< Ports that take it beside TLS.
    std::optional<bool> authentication;
    std::vector<std::string> superusers;
    std::string audit_log; ///< Empty for one in the data directory.
    std::string zookeeper_secret;
    std::string zookeeper_authority;
    bool zookeeper_plain_text = false;
    std::optional<kerberos_options> kerberos;

    bool has_tls() const {
        return !certificates.certificate.empty();
    }

    bool requires_login() const {
        return authentication.value_or(has_tls() || kerberos.has_value());
    }
};

/// Made before the node, and gives the cluster's settings their part. Throws `error` if the
/// settings would leave the node open without `insecure`, or a file is of no use.
class node_certificates {
public:
    explicit node_certificates(configuration& chosen);

    /// Takes up files that have changed, and warns of faults and of a certificate near its end.
    void refresh();

    /// Null without TLS.
    const std::shared_ptr<tls_context>& for_ports() const {
        return ports_;
    }

private:
    std::shared_ptr<tls_context> ports_;
    std::vector<std::shared_ptr<tls_context>> all_;
    std::string last_fault_;
    std::chrono::steady_clock::time_point next_reminder_;
};

/// Made after the node, and before its ports open.
class node_security {
public:
    node_security(const configuration& chosen, const node_certificates& certificates, node& served);
    node_security(const node_security&) = delete;
    node_security& operator=(const node_security&) = delete;
    ~node_security();

    /// For one of `port_names`.
    connection_options port(std::string_view name, connection_options usual = {}) const;

    /// What every gateway is given: the node's own, behind the access check if logins are required.
    service& service_of(const event_loop& loop) const;

    /// From any thread. Throws `error` (not_authenticated).
    std::shared_ptr<const viewer> viewer_of(const principal_ptr& who) const;

    /// Call it before a port's loop stops.
    void close();

    // These are null if no login is required.
    std::shared_ptr<security::audit_log> audit;
    std::shared_ptr<account_desk> desk;

private:
    const security_settings& settings_;
    std::shared_ptr<tls_context> tls_;
    node& served_;
    std::shared_ptr<const security::policy> policy_;
    std::unique_ptr<security::guards> guards_;
};

} // namespace troupe
