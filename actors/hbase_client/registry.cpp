#include "actors/hbase_client/registry.hpp"

#include <utility>

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "actors/peer/zookeeper_session.hpp"
#include "protocol/hbase/admin_call.hpp"
#include "protocol/hbase/client/catalog.hpp"

namespace troupe::hbase {
namespace {

constexpr std::string_view zookeeper_scheme = "hbase+zk://";
constexpr std::string_view rpc_scheme = "hbase+rpc://";
constexpr std::uint16_t usual_zookeeper_port = 2'181;

landmarks read_znodes(const registry_address& address) {
    zookeeper_session session(absl::StrJoin(address.hosts, ","));
    const auto read = [&](const char* name, auto decode) {
        const auto node = session.get(address.parent_znode + name);
        return node && !node->data.empty() ? decode(znode_message(node->data)) : std::string();
    };
    landmarks found{read("/hbaseid", decode_cluster_id), read("/master", decode_server),
                    read("/meta-region-server", decode_server)};
    if (found.cluster_id.empty()) {
        throw error(error_code::invalid_argument,
                    fmt::format("ZooKeeper at {} has no HBase under {}; end the address with its "
                                "zookeeper.znode.parent",
                                session.hosts(), quote(address.parent_znode)));
    }
    return found;
}

/// Fills in one member from the response.
auto reader_of(landmarks found, std::string landmarks::* member,
               std::string (*decode)(std::string_view)) {
    return [found = std::move(found), member, decode](const response& answer) {
        landmarks more = found;
        more.*member = decode(answer.message);
        return more;
    };
}

} // namespace

registry_address registry_address::parse(std::string_view address) {
    const bool by_zookeeper = address.starts_with(zookeeper_scheme);
    std::string_view hosts;
    std::string_view path;
    if (by_zookeeper || address.starts_with(rpc_scheme)) {
        const std::string_view rest =
            address.substr((by_zookeeper ? zookeeper_scheme : rpc_scheme).size());
        hosts = rest.substr(0, rest.find('/'));
        path = rest.substr(hosts.size());
        path = path.substr(0, path.find_last_not_of('/') + 1);
    }
    if (hosts.empty() || (!by_zookeeper && !path.empty())) {
        throw error(error_code::invalid_argument,
                    fmt::format("{} is not the address of an HBase; write "
                                "hbase+zk://zk1:2181,zk2:2181/hbase or hbase+rpc://master:16000",
                                quote(address)));
    }
    registry_address parsed;
    const std::vector<std::string> listed = absl::StrSplit(std::string(hosts), ',');
    for (const std::string& each : listed) {
        const auto [host, port] =
            parse_address(each, by_zookeeper ? usual_zookeeper_port : hbase_rpc_port);
        const bool bracketed = !by_zookeeper && host.find(':') != std::string::npos;
        parsed.hosts.push_back(fmt::format("{}:{}", bracketed ? "[" + host + "]" : host, port));
    }
    if (by_zookeeper) {
        parsed.parent_znode = path.empty() ? "/hbase" : path;
    }
    return parsed;
}

void registry::find(callback<landmarks> reply) {
    if (servers_.closed() || known_) {
        const result<landmarks> answer =
            servers_.closed() ? result<landmarks>(engine::channel::closed_error()) : *known_;
        servers_.loop().post([reply = std::move(reply), answer] { reply(answer); });
        return;
    }
    waiting_.push_back(std::move(reply));
    if (waiting_.size() > 1) {
        return;
    }
    if (address_.parent_znode.empty()) {
        ask_server(address_.hosts.size());
    } else {
        ask_zookeeper();
    }
}

void registry::close() {
    zookeeper_reader_ = {};
    settle(engine::channel::closed_error());
}

void registry::ask_zookeeper() {
    zookeeper_reader_ = std::jthread([this] {
        const auto found = attempt([this] { return read_znodes(address_); });
        servers_.loop().post([this, found] { settle(found); });
    });
}

void registry::ask_server(std::size_t tries_left) {
    rpc_link& server =
        servers_.link(address_.hosts[next_host_++ % address_.hosts.size()], registry_service);
    const callback<landmarks> finish = [this, tries_left](const result<landmarks>& found) {
        if (found.ok() || tries_left == 1) {
            settle(found);
        } else {
            ask_server(tries_left - 1);
        }
    };
    const auto ask_for_meta = [&server, finish](landmarks found) {
        server.exchange({"GetMetaRegionLocations"},
                        reader_of(std::move(found), &landmarks::meta_server, decode_meta_server),
                        finish);
    };
    const auto ask_for_master = [&server, finish, ask_for_meta](landmarks found) {
        server.exchange({"GetActiveMaster"},
                        reader_of(std::move(found), &landmarks::master, decode_server),
                        then<landmarks>(finish, ask_for_meta));
    };
    server.exchange({"GetClusterId"}, reader_of({}, &landmarks::cluster_id, decode_cluster_id),
                    then<landmarks>(finish, ask_for_master));
}

void registry::settle(const result<landmarks>& found) {
    if (found.ok()) {
        known_ = found.value();
    }
    for (const callback<landmarks>& reply : std::exchange(waiting_, {})) {
        reply(found);
    }
}

} // namespace troupe::hbase
