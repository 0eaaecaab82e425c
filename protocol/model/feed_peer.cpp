#include "protocol/model/feed_peer.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include "protocol/model/digits.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

constexpr std::string_view kafka_scheme = "kafka://";
constexpr std::size_t max_address_size = 4096;
constexpr std::size_t max_topic_size = 249;

/// How far a node's native port lies above the one where HBase's clients look for ZooKeeper.
constexpr int native_above_zookeeper = 7710 - 2181;

struct server {
    std::string_view host;
    std::optional<int> port;
};

bool is_made_of(std::string_view text, std::string_view punctuation) {
    return !text.empty() && std::ranges::all_of(text, [&](char letter) {
        return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
               (letter >= 'A' && letter <= 'Z') || punctuation.find(letter) != std::string::npos;
    });
}

/// It leaves the address out, which might hold a password.
[[noreturn]] void refuse() {
    throw error(error_code::invalid_argument,
                "a peer's CLUSTER_KEY must look like 'host:7710,host:7710', "
                "'host,host:2181:/hbase' or 'kafka://host:9092/topic'");
}

server server_in(std::string_view text) {
    server found{text};
    if (const std::size_t colon = text.rfind(':');
        colon != std::string::npos && !text.ends_with(']')) {
        const int port = parse_number<int>(text.substr(colon + 1)).value_or(0);
        if (port < 1 || port > 65535) {
            refuse();
        }
        found = {text.substr(0, colon), port};
    }
    const bool is_bracketed = found.host.starts_with('[') && found.host.ends_with(']');
    if (is_bracketed ? !is_made_of(found.host.substr(1, found.host.size() - 2), ":.")
                     : !is_made_of(found.host, ".-_")) {
        refuse();
    }
    return found;
}

/// A host with no port takes that of the last.
std::string servers_in(std::string_view list, int shift) {
    std::vector<server> servers;
    for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
        end = list.find(',', start);
        servers.push_back(server_in(list.substr(start, end - start)));
    }
    std::vector<std::string> addresses;
    for (const server& each : servers) {
        const std::optional<int> port = each.port ? each.port : servers.back().port;
        if (!port || *port + shift > 65535) {
            refuse();
        }
        addresses.push_back(fmt::format("{}:{}", each.host, *port + shift));
    }
    return fmt::format("{}", fmt::join(addresses, ","));
}

} // namespace

bool feed_peer::takes(const table_name& table, const family_schema& family) const {
    const auto listed = tables.find(table);
    const bool is_named = namespaces.contains(table.name_space) ||
                          (listed != tables.end() &&
                           (listed->second.empty() || listed->second.contains(family.name)));
    return family.settings.fed && is_named != all_tables;
}

const feed_peer& find_peer(const catalog& contents, std::string_view name) {
    const auto found = contents.peers.find(name);
    if (found == contents.peers.end()) {
        throw error(error_code::peer_not_found, fmt::format("peer {} does not exist", quote(name)));
    }
    return *found->second;
}

peer_target peer_target::parse(std::string_view address) {
    if (address.size() > max_address_size) {
        refuse();
    }
    if (address.starts_with(kafka_scheme)) {
        address.remove_prefix(kafka_scheme.size());
        const std::size_t slash = address.find('/');
        const std::string_view topic = slash == std::string::npos ? "" : address.substr(slash + 1);
        if (!is_made_of(topic, ".-_") || topic.size() > max_topic_size) {
            refuse();
        }
        return {servers_in(address.substr(0, slash), 0), std::string(topic)};
    }
    const std::size_t path = address.find(":/");
    if (path != std::string::npos && !is_made_of(address.substr(path + 1), "/.-_")) {
        refuse();
    }
    return {servers_in(address.substr(0, path),
                       path == std::string::npos ? 0 : native_above_zookeeper)};
}

} // namespace troupe
