// The clusters and topics to which changes are sent.
#include "cli/shell/natives/natives.hpp"
#include "protocol/model/feed_peer.hpp"

namespace troupe::shell {

namespace {

using admin::peer_action;

value described(const std::string& name, const feed_peer& peer) {
    record tables;
    for (const auto& [table, families] : peer.tables) {
        tables.emplace_back(table.text(), list(families.begin(), families.end()));
    }
    list missed;
    for (const table_name& table : peer.missed) {
        missed.emplace_back(table.text());
    }
    return record{{"name", name},
                  {"address", peer.address},
                  {"enabled", peer.enabled},
                  {"all", peer.all_tables},
                  {"namespaces", list(peer.namespaces.begin(), peer.namespaces.end())},
                  {"tables", std::move(tables)},
                  {"missed", std::move(missed)}};
}

feed_peer_ptr peer_of(const value& given) {
    feed_peer peer{.address = given["address"].text(),
                   .enabled = given["enabled"].truthy(),
                   .all_tables = given["all"].truthy()};
    for (const std::string& name : given["namespaces"].texts()) {
        peer.namespaces.insert(name);
    }
    for (const auto& [table, families] : given["tables"].fields()) {
        const std::vector<std::string> names = families.texts();
        peer.tables[table_name::parse(table)].insert(names.begin(), names.end());
    }
    return std::make_shared<feed_peer>(std::move(peer));
}

} // namespace

void define_peer_natives(interpreter& ruby, client& server) {
    ruby.define("peers", [&server](const value&) {
        const catalog_ptr contents = server.administer(admin::read_catalog{});
        list peers;
        for (const auto& [name, peer] : contents->peers) {
            peers.push_back(described(name, *peer));
        }
        return value(std::move(peers));
    });
    const auto define = [&](const char* name, peer_action action) {
        ruby.define(name, [&server, action](const value& request) {
            server.administer(
                admin::change_peer{request["name"].text(), action,
                                   request["address"].nil() ? nullptr : peer_of(request)});
            return value();
        });
    };
    define("add_peer", peer_action::add);
    define("alter_peer", peer_action::alter);
    define("remove_peer", peer_action::remove);
    define("enable_peer", peer_action::enable);
    define("disable_peer", peer_action::disable);
}

} // namespace troupe::shell
