#include "tests/faults/faults.hpp"

#include <csignal>
#include <filesystem>
#include <thread>

#include <fmt/core.h>

#include "actors/client/client.hpp"
#include "tests/faults/caller.hpp"
#include "tests/support/damage.hpp"
#include "tests/support/eventually.hpp"

namespace troupe {

namespace {

constexpr std::size_t node_count = 3;

/// Small, so that flushes, compactions, splits and new log files come often.
constexpr const char* node_settings = R"(
insecure = true
memory = "128M"
flush_size = "128K"
max_region_size = "8M"
)";

std::vector<std::string> other_nodes(const occasion& at) {
    std::vector<std::string> hosts;
    for (std::size_t index = 0; index < node_count; ++index) {
        if (const server& node = at.site.nodes.node(index); &node != &at.victim) {
            hosts.push_back(node.host());
        }
    }
    return hosts;
}

/// Between the victim and those hosts, in one direction or both, and perhaps from the clients.
void partition(const occasion& at, const std::vector<std::string>& hosts, bool clients_too) {
    const test_network& network = at.site.network;
    const auto direction = at.random() % 4;
    std::vector<std::string> unheard = direction == 0 ? std::vector<std::string>() : hosts;
    if (clients_too) {
        unheard.push_back(test_network::own_address());
    }
    network.deafen(at.victim.host(), unheard);
    for (const std::string& host : direction == 1 ? std::vector<std::string>() : hosts) {
        network.deafen(host, {at.victim.host()});
    }
    at.endure();
    network.deafen(at.victim.host(), {});
    for (const std::string& host : hosts) {
        network.deafen(host, {});
    }
}

void kill_node(const occasion& at) {
    at.victim.stop(SIGKILL);
    at.endure();
    at.victim.start();
}

void freeze_node(const occasion& at) {
    at.victim.signal(SIGSTOP);
    at.endure();
    at.victim.signal(SIGCONT);
}

/// The clients still reach it, and must not read what it wrongly thinks is the latest.
void cut_off_from_nodes(const occasion& at) {
    std::vector<std::string> hosts = other_nodes(at);
    if (at.random() % 2 == 0) {
        hosts.push_back(at.site.zookeeper.host());
    }
    partition(at, hosts, false);
}

void cut_off_from_all(const occasion& at) {
    std::vector<std::string> hosts = other_nodes(at);
    hosts.push_back(at.site.zookeeper.host());
    partition(at, hosts, true);
}

void cut_one_link(const occasion& at) {
    partition(at, {other_nodes(at)[at.random() % (node_count - 1)]}, false);
}

void wipe_disk(const occasion& at) {
    at.victim.stop(SIGKILL);
    std::filesystem::remove_all(at.victim.data());
    at.endure();
    at.victim.start();
}

void damage_segment(const occasion& at) {
    client admin_client({.address = at.site.addresses(7710)});
    const bool flushed = eventually([&] {
        admin_client.administer(admin::flush{{table_name::parse(workload_table)}});
        return true;
    });
    at.victim.stop(SIGKILL);
    if (!flushed || !damage_a_segment(at.victim.data(), at.random)) {
        throw std::runtime_error("there is no segment to damage");
    }
    at.victim.start();
    // The next fault must not take away the sound copies while this one is unnoticed.
    if (!eventually([&] { return admin_client.administer(admin::check{}).faults.empty(); })) {
        throw std::runtime_error("the damage is not repaired");
    }
}

/// A split, merge or move that it catches half done may hold its regions until ZooKeeper is back.
void lose_zookeeper(const occasion& at) {
    at.site.zookeeper.stop(SIGKILL);
    // The coordinator may have yet to hear of the last write.
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    at.site.nodes.status().catalog->changes.empty() ? at.endure() : at.linger();
    at.site.zookeeper.start();
}

/// Nothing can fail over until ZooKeeper is back.
void lose_zookeeper_and_node(const occasion& at) {
    at.site.zookeeper.signal(SIGSTOP);
    at.victim.stop(SIGKILL);
    at.linger();
    at.site.zookeeper.signal(SIGCONT);
    at.endure();
    at.victim.start();
}

void kill_cluster(const occasion& at) {
    const auto each_node = [&](const std::function<void(server&)>& act) {
        for (std::size_t index = 0; index < node_count; ++index) {
            act(at.site.nodes.node(index));
        }
    };
    each_node([](const server& node) { node.signal(SIGKILL); });
    each_node([](server& node) { node.stop(SIGKILL); });
    if (at.random() % 2 == 0) {
        at.site.zookeeper.stop(SIGKILL);
        at.site.zookeeper.start();
    }
    each_node(&server::launch);
    each_node(&server::await_ready);
}

} // namespace

fault_site::fault_site() : nodes(0, node_settings, zookeeper) {
    while (nodes.size() < node_count) {
        const test_host host = network.add_host();
        nodes.add_node(fmt::format("bind = '{}'\n", host.address), host);
    }
    nodes.await_settled();
}

std::string fault_site::addresses(std::uint16_t usual) {
    std::string list;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const server& node = nodes.node(index);
        list += fmt::format("{}{}:{}", index == 0 ? "" : ",", node.host(), node.port(usual));
    }
    return list;
}

void occasion::linger() const {
    std::this_thread::sleep_for(std::chrono::milliseconds(random() % 1000));
}

const std::vector<fault>& all_faults() {
    static const std::vector<fault> faults{
        {"kill", kill_node},
        {"freeze", freeze_node},
        {"cut-off-from-nodes", cut_off_from_nodes},
        {"cut-off-from-all", cut_off_from_all},
        {"cut-one-link", cut_one_link},
        {"wipe-disk", wipe_disk},
        {"damage-segment", damage_segment},
        {"lose-zookeeper", lose_zookeeper},
        {"lose-zookeeper-and-node", lose_zookeeper_and_node},
        {"kill-cluster", kill_cluster},
    };
    return faults;
}

} // namespace troupe
