#include "cli/serve/security.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "actors/gateway/hbase/gateway.hpp"
#include "actors/kerberos/negotiate.hpp"
#include "actors/kerberos/service.hpp"
#include "actors/login/account_desk.hpp"
#include "actors/node/node.hpp"
#include "actors/peer/zookeeper_session.hpp"
#include "actors/runtime/endpoint.hpp"
#include "actors/runtime/small_file.hpp"
#include "actors/security/audit_log.hpp"
#include "actors/security/clearance.hpp"
#include "actors/security/guards.hpp"
#include "cli/serve/configuration.hpp"

namespace troupe {

namespace {

constexpr std::chrono::days renewal_time{30};

void require(bool holds, const std::string& rule) {
    if (!holds) {
        throw error(error_code::invalid_argument, rule);
    }
}

bool is_on_loopback(const configuration& chosen) {
    return resolve_host(chosen.bind, 0).front().is_loopback();
}

void check(const configuration& chosen) {
    const security_settings& security = chosen.security;
    const tls_files& files = security.certificates;
    require(files.certificate.empty() == files.key.empty(), "set both cert and cert_key");
    require(security.has_tls() || (files.authority.empty() && security.plain_text.empty()),
            "ca and plain_text have a meaning only with cert and cert_key");
    require(
        chosen.node.cluster ||
            (security.zookeeper_secret.empty() && security.zookeeper_authority.empty() &&
             !security.zookeeper_plain_text),
        "zookeeper_secret, zookeeper_ca and zookeeper_plain_text have a meaning only in a cluster");
    require(!security.zookeeper_plain_text || security.zookeeper_authority.empty(),
            "zookeeper_plain_text is at odds with zookeeper_ca; drop one");
    require(!security.kerberos || (!security.kerberos->keytab.empty() && security.requires_login()),
            "the settings of Kerberos have a meaning only with kerberos_keytab and authentication");
    if (!security.requires_login()) {
        require(security.superusers.empty() && security.audit_log.empty(),
                "superusers and audit_log have a meaning only with authentication");
        require(chosen.insecure || is_on_loopback(chosen),
                fmt::format("on {} anyone who can reach this machine could read and change the "
                            "data; set up logins with `troupe secure`, bind to 127.0.0.1, or add "
                            "--insecure",
                            quote(chosen.bind)));
        return;
    }
    require(!chosen.insecure, "--insecure is at odds with authentication; drop it, or set "
                              "authentication = false");
    require(!security.superusers.empty(),
            "with authentication, name the first administrator in superusers");
    require(!chosen.node.cluster || (security.has_tls() && !security.zookeeper_secret.empty()),
            "with authentication, a cluster's nodes need ca, cert, cert_key and zookeeper_secret; "
            "`troupe secure` makes them");
    require(
        !chosen.node.cluster || !security.zookeeper_authority.empty() ||
            security.zookeeper_plain_text ||
            is_zookeeper_on_loopback(chosen.node.cluster->zookeeper),
        "whoever can watch the way to ZooKeeper could become an administrator; set zookeeper_ca "
        "for TLS, or zookeeper_plain_text = true if that network is private");
}

} // namespace

node_certificates::node_certificates(configuration& chosen) {
    check(chosen);
    const security_settings& security = chosen.security;
    const auto load = [this](tls_role role, const tls_files& files) {
        return all_.emplace_back(std::make_shared<tls_context>(role, files));
    };
    if (security.has_tls()) {
        ports_ = load(tls_role::server, security.certificates);
    }
    if (!chosen.node.cluster) {
        return;
    }
    cluster_settings& cluster = *chosen.node.cluster;
    if (security.has_tls()) {
        cluster.tls = load(tls_role::peer, security.certificates);
        require(cluster.tls->names(cluster.self.host),
                fmt::format("other nodes call this one {}, which its certificate does not name; "
                            "set advertise to a name that it has",
                            quote(cluster.self.host)));
    }
    if (!security.zookeeper_secret.empty()) {
        cluster.zookeeper_access.secret =
            read_secret(security.zookeeper_secret, "ZooKeeper's secret");
    }
    if (!security.zookeeper_authority.empty()) {
        tls_files files = security.certificates;
        files.authority = security.zookeeper_authority;
        cluster.zookeeper_access.tls = load(tls_role::client, files);
    }
}

void node_certificates::refresh() {
    std::string fault;
    bool changed = false;
    for (const auto& each : all_) {
        try {
            changed |= each->reload();
        } catch (const error& failure) {
            fault = failure.what();
        }
    }
    if (changed) {
        spdlog::info("new connections use the certificates that have changed on disk");
    }
    if (std::exchange(last_fault_, fault) != fault && !fault.empty()) {
        spdlog::warn("keeping the certificates in use: {}", fault);
    }
    const auto now = std::chrono::steady_clock::now();
    if (!ports_ || (!changed && now < next_reminder_)) {
        return;
    }
    next_reminder_ = now + std::chrono::days(1);
    if (const std::chrono::days left = ports_->time_left(); left.count() < 0) {
        spdlog::error("this node's certificate has expired; replace its files");
    } else if (left < renewal_time) {
        spdlog::warn("this node's certificate expires within {} days; replace its files",
                     left.count() + 1);
    }
}

node_security::node_security(const configuration& chosen, const node_certificates& certificates,
                             node& served)
    : settings_(chosen.security), tls_(certificates.for_ports()), served_(served) {
    if (!settings_.requires_login()) {
        return;
    }
    audit = std::make_shared<security::audit_log>(
        settings_.audit_log.empty() ? chosen.data + "/audit.log" : settings_.audit_log);
    desk = std::make_shared<account_desk>([&served] { return served.catalog(); },
                                          served.loops().loop(0), audit);
    policy_ = std::make_shared<security::policy>(security::policy{settings_.superusers, audit});
    guards_ = std::make_unique<security::guards>(
        served.loops(), [&served](event_loop& loop) -> service& { return served.service_of(loop); },
        policy_);
    if (settings_.kerberos) {
        const std::string host =
            advertised_name({.address = chosen.bind, .advertise = chosen.advertise}).host;
        desk->kerberos = std::make_shared<kerberos_service>(*settings_.kerberos, host, audit);
        desk->http_schemes.push_back(make_negotiate_scheme());
    }
}

node_security::~node_security() {
    close();
}

connection_options node_security::port(std::string_view name, connection_options usual) const {
    ensure(std::ranges::count(port_names, name) == 1, "a port has one of the known names");
    usual.tls = tls_;
    usual.takes_plain_text = settings_.plain_text.contains(name);
    usual.logins = desk;
    if (name == "zookeeper") {
        // Nobody logs in there, and its sessions drop silent peers themselves.
        usual.login_timeout = {};
    }
    return usual;
}

service& node_security::service_of(const event_loop& loop) const {
    return guards_ ? guards_->on(loop) : served_.service_of(loop);
}

viewer_ptr node_security::viewer_of(const principal_ptr& who) const {
    return policy_ ? security::admit(policy_, *served_.catalog(), who)
                   : std::make_shared<const viewer>();
}

void node_security::close() {
    if (desk) {
        desk->close();
    }
    if (desk && desk->kerberos) {
        desk->kerberos->close();
    }
}

} // namespace troupe
