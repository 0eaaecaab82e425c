#include "tests/support/cluster.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>
#include <stdexcept>

#include <fmt/core.h>

#include "actors/client/client.hpp"
#include "tests/support/eventually.hpp"

namespace troupe {

namespace {

constexpr std::uint16_t native_port = 7710;

node_id id_at(const catalog& contents, const std::string& address) {
    for (const auto& [id, entry] : contents.nodes) {
        if (entry.state != node_state::lost && entry.address(native_port) == address) {
            return id;
        }
    }
    return {};
}

using copy_map = std::map<std::pair<node_id, region_id>, region_status>;

bool has_settled(const region_descriptor& region, std::size_t copies_wanted,
                 const std::set<node_id>& running, const copy_map& copies) {
    const auto is_sound = [&](const replica& copy) {
        const auto found = copies.find({copy.node, region.id});
        return !running.contains(copy.node) ||
               (copy.in_sync && found != copies.end() && found->second.whole);
    };
    const auto primary = copies.find({region.primary(), region.id});
    return primary != copies.end() && primary->second.primary && primary->second.serving &&
           region.replicas.size() >= copies_wanted &&
           std::ranges::all_of(region.replicas, is_sound);
}

} // namespace

cluster::cluster(std::size_t nodes, const std::string& settings, const zookeeper_server& zookeeper,
                 credentials login)
    : login_(std::move(login)) {
    static std::atomic<int> clusters = 0;
    settings_ = fmt::format("{}\nzookeeper = '{}'\ncluster = 'test-{}'\n", settings,
                            zookeeper.address(), ++clusters);
    while (nodes_.size() < nodes) {
        add_node();
    }
    if (nodes > 0) {
        await_settled();
    }
}

server& cluster::add_node(const std::string& more_settings, test_host host) {
    return nodes_.emplace_back(settings_ + more_settings, std::move(host));
}

server& cluster::node(node_id id) {
    const std::string address = status().catalog->nodes.at(id).address(native_port);
    const auto found = std::ranges::find(nodes_, address, &server::address);
    ensure(found != nodes_.end(), "the node is one of this cluster's");
    return *found;
}

node_id cluster::id_of(const server& member) const {
    return id_at(*status().catalog, member.address());
}

cluster_status cluster::status() const {
    result<cluster_status> seen = error(error_code::unavailable, "no node is running");
    for (auto member = nodes_.begin(); member != nodes_.end() && !seen.ok(); ++member) {
        if (member->is_running()) {
            seen = attempt([&] {
                return client({.address = member->address(),
                               .timeout = std::chrono::seconds(5),
                               .login = login_})
                    .administer(admin::read_status{});
            });
        }
    }
    return std::move(seen).value();
}

std::string cluster::unrest_in(const cluster_status& seen) const {
    std::set<node_id> running;
    std::size_t active = 0;
    copy_map copies;
    for (const server& member : nodes_) {
        if (!member.is_running()) {
            continue;
        }
        const node_id id = id_at(*seen.catalog, member.address());
        const auto found = std::ranges::find(seen.nodes, id, &node_status::id);
        if (found == seen.nodes.end() || !found->reachable) {
            return member.address() + " is out of touch";
        }
        running.insert(id);
        active += seen.catalog->nodes.at(id).state == node_state::active ? 1 : 0;
        for (const region_status& copy : found->regions) {
            copies[{id, copy.id}] = copy;
        }
    }
    for (const auto& [name, table] : seen.catalog->tables) {
        const std::size_t wanted = std::min<std::size_t>(table->schema->settings.copies, active);
        for (const region_descriptor& region : table->regions) {
            if (table->enabled && region.assigned &&
                !has_settled(region, wanted, running, copies)) {
                return fmt::format("region {} of {} is unsettled", raw(region.id), name.text());
            }
        }
    }
    return {};
}

cluster_status cluster::await_settled() const {
    result<cluster_status> seen;
    std::string unrest;
    const bool settled = eventually([&] {
        seen = attempt([&] { return status(); });
        unrest = seen.ok() ? unrest_in(seen.value()) : seen.error().what();
        return unrest.empty();
    });
    if (!settled) {
        throw std::runtime_error(logs() + "the cluster does not settle: " + unrest);
    }
    return std::move(seen).value();
}

std::string cluster::logs() const {
    constexpr std::size_t shown = 6000;
    std::string all;
    for (const server& member : nodes_) {
        const std::string log = member.log();
        all += fmt::format("== {}\n{}", member.address(),
                           log.substr(log.size() - std::min(log.size(), shown)));
    }
    return all;
}

} // namespace troupe
