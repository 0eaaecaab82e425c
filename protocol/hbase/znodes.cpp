#include "protocol/hbase/znodes.hpp"

#include "protocol/hbase/descriptors.hpp"
#include "protocol/hbase/wire.hpp"

namespace troupe::hbase {
namespace {

/// A message comes after a mark, the name of its writer, and protobuf's own mark.
znode holding(const std::string& message) {
    constexpr std::string_view writer = "troupe";
    std::string data = "\xff";
    append_big_endian<std::uint32_t>(data, writer.size());
    data.append(writer).append(protobuf_magic).append(message);
    return {data};
}

znode server_znode(const server_name& server, bool of_meta) {
    constexpr std::uint32_t open = 3;
    pb::ServerZnode message;
    *message.mutable_server() = to_message(server);
    message.set_rpc_version(0);
    if (of_meta) {
        message.set_region_state(open);
    }
    return holding(message.SerializeAsString());
}

/// Clients before 2.0 read a table's state here.
std::optional<znode> find_table_znode(const directory& names, std::string_view table) {
    const named_table* found = names.find_table(table);
    return found != nullptr ? std::optional(holding(encode_table_state(*found->entry)))
                            : std::nullopt;
}

/// Every node is a region server, and every other node stands ready as a master.
std::optional<znode> find_server_znode(const directory& names, std::string_view path,
                                       bool of_masters) {
    std::vector<const server_name*> servers = names.members();
    if (of_masters) {
        servers.erase(servers.begin());
    }
    znode listing;
    for (const server_name* each : servers) {
        if (path == "/" + listing.children.emplace_back(each->text())) {
            return of_masters ? server_znode(*each, false) : znode{};
        }
    }
    return path.empty() ? std::optional(listing) : std::nullopt;
}

std::optional<znode> find_below_parent(const directory& names, std::string_view path) {
    const server_name& server = names.server();
    if (path.empty()) {
        return znode{.children = {"backup-masters", "hbaseid", "master", "meta-region-server", "rs",
                                  "running", "table"}};
    }
    if (path == "/hbaseid") {
        return holding(encode_item(names.catalog().cluster_id));
    }
    if (path == "/master" || path == "/meta-region-server") {
        return server_znode(server, path != "/master");
    }
    if (path == "/running") {
        return holding(encode_item(std::to_string(raw(server.started))));
    }
    for (const std::string_view list : {"/rs", "/backup-masters"}) {
        if (path.starts_with(list)) {
            return find_server_znode(names, path.substr(list.size()), list != "/rs");
        }
    }
    if (path == "/table") {
        znode tables;
        for (const auto& [name, table] : names.tables()) {
            tables.children.emplace_back(name);
        }
        // Nobody logs in here.
        return names.checks_access() ? znode{} : tables;
    }
    constexpr std::string_view tables = "/table/";
    return path.starts_with(tables) ? find_table_znode(names, path.substr(tables.size()))
                                    : std::nullopt;
}

} // namespace

std::optional<znode> find_znode(const directory& names, std::string_view path) {
    if (path == "/") {
        return znode{.children = {"hbase"}};
    }
    const std::string_view parent = path.substr(0, path.find('/', 1));
    if (!parent.starts_with('/') || parent.find("hbase") == std::string_view::npos) {
        return std::nullopt;
    }
    return find_below_parent(names, path.substr(parent.size()));
}

} // namespace troupe::hbase
