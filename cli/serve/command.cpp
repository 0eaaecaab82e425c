#include "cli/serve/command.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <iostream>
#include <optional>

#include <fmt/core.h>
#include <functional>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "actors/feed/forwarder.hpp"
#include "actors/gateway/hbase/gateway.hpp"
#include "actors/gateway/native/gateway.hpp"
#include "actors/gateway/rest/gateway.hpp"
#include "actors/gateway/thrift/gateway.hpp"
#include "actors/node/node.hpp"
#include "actors/telemetry/dashboard/dashboard.hpp"
#include "cli/serve/configuration.hpp"
#include "persistence/files/disk_file_system.hpp"
#include "protocol/native/codec.hpp"

namespace troupe {

namespace {

/// Blocks the signals that stop the node, in this thread and all that it starts, for
/// `sigtimedwait`.
sigset_t prepare_process() {
    rlimit descriptors{};
    ::getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = descriptors.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &descriptors);

    // A closed pipe or a limit on file size gives an error where it happens.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);

    sigset_t stops{};
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    ::pthread_sigmask(SIG_BLOCK, &stops, nullptr);
    return stops;
}

/// Some descriptors are kept for files, peers and the dashboard.
gate_limits limits_of_clients(const node_settings& node) {
    rlimit descriptors{};
    ::getrlimit(RLIMIT_NOFILE, &descriptors);
    const std::size_t kept = std::min<std::size_t>(descriptors.rlim_cur * 3 / 4, 2048);
    return {.connections = std::min(descriptors.rlim_cur - kept, node.memory / (16 << 10)),
            .held_bytes = std::clamp(node.memory / 4, std::size_t{128} << 20, std::size_t{2} << 30),
            .largest_exchange = 2 * node.limits.max_request_size};
}

} // namespace

int run_serve(const serve_options& options) {
    configuration chosen = configure(options);
    node_certificates certificates(chosen);
    const sigset_t stops = prepare_process();
    const auto warnings = telemetry::start_log(chosen.log_format);

    std::atomic<bool> halted = false;
    chosen.node.on_halt = [&halted](const error& cause) {
        spdlog::error("stopping, since the node cannot safely go on: {}", cause.what());
        halted = true;
        ::kill(::getpid(), SIGTERM);
    };
    if (chosen.node.cluster) {
        chosen.node.cluster->gives_up = [&stops] {
            const timespec at_once{};
            return ::sigtimedwait(&stops, nullptr, &at_once) > 0;
        };
    }
    const auto files = open_data_directory(chosen.data);
    node served(*files, chosen.node);
    node_security security(chosen, certificates, served);

    const auto service_of = [&security](event_loop& loop) -> service& {
        return security.service_of(loop);
    };
    const auto port = [&chosen](std::uint16_t usual) {
        return static_cast<std::uint16_t>(usual + chosen.port_offset);
    };
    const connection_options connections{
        std::make_shared<request_budget>(memory_shares(chosen.node).requests)};
    const auto gate = std::make_shared<client_gate>(
        served.loops().size(), limits_of_clients(chosen.node), connections.budget);
    const auto native = serve_native(
        served.loops(),
        {chosen.bind, port(native::default_port), security.port("native", connections)}, service_of,
        gate);
    const hbase_gateway hbase(
        served.loops(),
        {.address = chosen.bind,
         .rpc_port = port(hbase_rpc_port),
         .zookeeper_port = port(hbase_zookeeper_port),
         .connections = security.port("hbase", connections),
         .zookeeper_connections = security.port("zookeeper", connections),
         .advertise = chosen.advertise,
         .scanner_lease = chosen.node.scanner_lease,
         .switch_compactions = [&served](bool on) { return served.switch_compactions(on); },
         .bulk_load_from = chosen.bulk_load_from,
         .gate = gate},
        service_of);
    const thrift_gateway thrift(served.loops(),
                                {.address = chosen.bind,
                                 .one_port = port(thrift_one_port),
                                 .two_port = port(thrift_two_port),
                                 .connections = security.port("thrift", connections),
                                 .server = hbase.server(),
                                 .scanner_lease = chosen.node.scanner_lease,
                                 .gate = gate},
                                service_of);
    const rest_gateway rest(
        served.loops(),
        {.port = {chosen.bind, port(rest_port), security.port("rest", connections)},
         .host_names = chosen.http_hosts,
         .server = hbase.server(),
         .gate = gate},
        service_of);
    event_loop& first_loop = served.loops().loop(0);
    const feed::forwarder peers(first_loop, served.service_of(first_loop), files->path_of("peers"));
    std::optional<telemetry::dashboard> dashboard;
    if (chosen.has_telemetry) {
        const node_entry self{hbase.server().host, chosen.port_offset};
        dashboard.emplace(served.probe(),
                          telemetry::dashboard_options{
                              .address = chosen.bind,
                              .port = port(telemetry::dashboard_port),
                              .host_names = chosen.http_hosts,
                              .node_name = self.address(native::default_port),
                              .slow_request = chosen.slow_request,
                              .warnings = warnings,
                              .connections = security.port("dashboard"),
                              .service_of = service_of,
                              .viewer_of = std::bind_front(&node_security::viewer_of, &security),
                              .peers = [&peers] { return peers.progress(); }});
    }

    std::cout << fmt::format("ready on {}: native port {}, HBase port {}, ZooKeeper port {}, "
                             "Thrift ports {} and {}, REST port {}{}\n",
                             chosen.bind, native->port(), hbase.rpc_port(), hbase.zookeeper_port(),
                             thrift.one_port(), thrift.two_port(), rest.port(),
                             dashboard ? fmt::format(", dashboard port {}", dashboard->port()) : "")
              << std::flush;
    ::sd_notify(0, "READY=1");
    const timespec between_refreshes{.tv_sec = 1};
    do {
        certificates.refresh();
    } while (::sigtimedwait(&stops, nullptr, &between_refreshes) < 0);
    if (dashboard) {
        dashboard->announce_stop();
    }
    if (!halted) {
        served.leave();
    }
    security.close();
    return halted ? 1 : 0;
}

} // namespace troupe
