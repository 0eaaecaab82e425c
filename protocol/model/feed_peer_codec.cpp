#include "protocol/model/catalog_format.hpp"
#include "protocol/model/feed_peer.hpp"
#include "protocol/model/schema_codec.hpp"

namespace troupe::catalog_format {

namespace {

void fill_names(capnp::List<capnp::Data>::Builder to, const std::set<std::string>& names) {
    for (unsigned index = 0; const std::string& name : names) {
        to.set(index++, as_data(name));
    }
}

std::set<std::string> read_names(capnp::List<capnp::Data>::Reader from) {
    std::set<std::string> names;
    for (const auto name : from) {
        names.insert(as_string(name));
    }
    return names;
}

void fill_table(Peer::Choice::Builder to, const table_name& table) {
    to.setNamespace(as_data(table.name_space));
    to.setQualifier(as_data(table.qualifier));
}

table_name read_table(Peer::Choice::Reader from) {
    return {as_string(from.getNamespace()), as_string(from.getQualifier())};
}

} // namespace

void fill(Peer::Builder to, const feed_peer& peer) {
    to.setAddress(as_data(peer.address));
    to.setEnabled(peer.enabled);
    to.setAllTables(peer.all_tables);
    fill_names(to.initNamespaces(peer.namespaces.size()), peer.namespaces);
    auto tables = to.initTables(peer.tables.size());
    for (unsigned index = 0; const auto& [table, families] : peer.tables) {
        auto choice = tables[index++];
        fill_table(choice, table);
        fill_names(choice.initFamilies(families.size()), families);
    }
    to.setAdded(raw(peer.added));
    auto missed = to.initMissed(peer.missed.size());
    for (unsigned index = 0; const table_name& table : peer.missed) {
        fill_table(missed[index++], table);
    }
}

feed_peer_ptr read(Peer::Reader from) {
    feed_peer peer{.address = as_string(from.getAddress()),
                   .enabled = from.getEnabled(),
                   .all_tables = from.getAllTables(),
                   .namespaces = read_names(from.getNamespaces()),
                   .added = stamp{from.getAdded()}};
    for (const auto choice : from.getTables()) {
        peer.tables[read_table(choice)] = read_names(choice.getFamilies());
    }
    for (const auto choice : from.getMissed()) {
        peer.missed.insert(read_table(choice));
    }
    return std::make_shared<feed_peer>(std::move(peer));
}

} // namespace troupe::catalog_format

namespace troupe {

std::string encode(const feed_peer& peer) {
    return catalog_format::encode_as<catalog_format::Peer>(
        [&](auto to) { catalog_format::fill(to, peer); });
}

feed_peer_ptr decode_feed_peer(std::string_view bytes) {
    return catalog_format::decode_as<catalog_format::Peer>(
        bytes, [](auto from) { return catalog_format::read(from); });
}

} // namespace troupe
