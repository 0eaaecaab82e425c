// A catalog, as its difference from an earlier one.
#include <functional>

#include "protocol/model/catalog_format.hpp"
#include "protocol/model/feed_peer.hpp"
#include "protocol/model/schema_codec.hpp"
#include "protocol/model/security_codec.hpp"

namespace troupe::catalog_format {

namespace {

constexpr unsigned switch_count = raw(cluster_switch::snapshot_cleanup) + 1;

// For each kind of entry: its key, and its value given the earlier one, which may be null.

void fill_key(Namespace::Builder to, const std::string& name) {
    to.setName(as_data(name));
}

std::string read_key(Namespace::Reader from) {
    return as_string(from.getName());
}

void fill_value(Namespace::Builder to, const attribute_map* /*before*/,
                const attribute_map& properties) {
    fill(to.initProperties(properties.size()), properties);
}

attribute_map read_value(Namespace::Reader from, const attribute_map* /*before*/) {
    return read(from.getProperties());
}

void fill_key(NamedTable::Builder to, const table_name& name) {
    to.setNamespace(as_data(name.name_space));
    to.setQualifier(as_data(name.qualifier));
}

table_name read_key(NamedTable::Reader from) {
    return {as_string(from.getNamespace()), as_string(from.getQualifier())};
}

void fill_value(NamedTable::Builder to, const table_entry_ptr* before,
                const table_entry_ptr& table) {
    fill(to.initTable(), before != nullptr ? before->get() : nullptr, *table);
}

table_entry_ptr read_value(NamedTable::Reader from, const table_entry_ptr* before) {
    auto table = std::make_shared<table_entry>(
        read(from.getTable(), before != nullptr ? before->get() : nullptr));
    if (table->schema->name != read_key(from)) {
        malformed("a table is listed under another name");
    }
    return table;
}

void fill_key(Snapshot::Builder to, const std::string& name) {
    to.setName(as_data(name));
}

std::string read_key(Snapshot::Reader from) {
    return as_string(from.getName());
}

void fill_value(Snapshot::Builder to, const snapshot_entry* before,
                const snapshot_entry& snapshot) {
    to.setCreated(raw(snapshot.created));
    to.setSecondsToLive(snapshot.time_to_live.count());
    to.setSkipFlush(snapshot.skip_flush);
    to.setOwner(as_data(snapshot.owner));
    fill(to.initTable(), before != nullptr ? before->table.get() : nullptr, *snapshot.table);
}

snapshot_entry read_value(Snapshot::Reader from, const snapshot_entry* before) {
    return {.name = read_key(from),
            .created = stamp{from.getCreated()},
            .time_to_live = std::chrono::seconds(from.getSecondsToLive()),
            .skip_flush = from.getSkipFlush(),
            .owner = as_string(from.getOwner()),
            .table = std::make_shared<table_entry>(
                read(from.getTable(), before != nullptr ? before->table.get() : nullptr))};
}

bool same_snapshot(const snapshot_entry& left, const snapshot_entry& right) {
    return left.created == right.created && left.time_to_live == right.time_to_live &&
           left.skip_flush == right.skip_flush && left.owner == right.owner &&
           same(left.table, right.table);
}

void fill_key(Change::Builder to, change_id id) {
    to.setId(raw(id));
}

change_id read_key(Change::Reader from) {
    return change_id{from.getId()};
}

void fill_value(Change::Builder to, const std::vector<region_id>* /*before*/,
                const std::vector<region_id>& regions) {
    auto list = to.initRegions(regions.size());
    for (unsigned index = 0; const region_id region : regions) {
        list.set(index++, raw(region));
    }
}

std::vector<region_id> read_value(Change::Reader from, const std::vector<region_id>* /*before*/) {
    std::vector<region_id> regions;
    for (const std::uint64_t region : from.getRegions()) {
        regions.push_back(region_id{region});
    }
    return regions;
}

void fill_key(Node::Builder to, node_id id) {
    to.setId(raw(id));
}

node_id read_key(Node::Reader from) {
    return node_id{from.getId()};
}

void fill_value(Node::Builder to, const node_entry* /*before*/, const node_entry& node) {
    to.setHost(as_data(node.host));
    to.setPortOffset(node.port_offset);
    to.setZone(as_data(node.zone));
    to.setStarted(raw(node.started));
    to.setState(raw(node.state));
}

node_entry read_value(Node::Reader from, const node_entry* /*before*/) {
    if (from.getState() > raw(node_state::lost)) {
        malformed("a node is in a state that this version lacks");
    }
    return {.host = as_string(from.getHost()),
            .port_offset = from.getPortOffset(),
            .zone = as_string(from.getZone()),
            .started = stamp{from.getStarted()},
            .state = node_state{from.getState()}};
}

void fill_key(NamedPeer::Builder to, const std::string& name) {
    to.setName(as_data(name));
}

std::string read_key(NamedPeer::Reader from) {
    return as_string(from.getName());
}

void fill_value(NamedPeer::Builder to, const feed_peer_ptr* /*before*/, const feed_peer_ptr& peer) {
    fill(to.initPeer(), *peer);
}

feed_peer_ptr read_value(NamedPeer::Reader from, const feed_peer_ptr* /*before*/) {
    return read(from.getPeer());
}

bool same_peer(const feed_peer_ptr& left, const feed_peer_ptr& right) {
    return left == right || *left == *right;
}

template <class Map>
const Map::mapped_type* value_in(const Map& entries, const typename Map::key_type& key) {
    const auto found = entries.find(key);
    return found == entries.end() ? nullptr : &found->second;
}

/// Lists the entries that differ. `make_list` takes their number.
template <class Map, class MakeList, class Same = std::equal_to<>>
void fill_entries(const MakeList& make_list, const Map& before, const Map& after,
                  const Same& same_value = {}) {
    struct difference {
        const Map::key_type* key;
        const Map::mapped_type* before;
        const Map::mapped_type* after;
    };
    std::vector<difference> differences;
    auto earlier = before.begin();
    auto later = after.begin();
    while (earlier != before.end() || later != after.end()) {
        if (later == after.end() || (earlier != before.end() && earlier->first < later->first)) {
            differences.push_back({&earlier->first, &earlier->second, nullptr});
            ++earlier;
        } else if (earlier == before.end() || later->first < earlier->first) {
            differences.push_back({&later->first, nullptr, &later->second});
            ++later;
        } else {
            if (!same_value(earlier->second, later->second)) {
                differences.push_back({&later->first, &earlier->second, &later->second});
            }
            ++earlier;
            ++later;
        }
    }

    auto list = make_list(differences.size());
    for (unsigned index = 0; const difference& each : differences) {
        auto entry = list[index++];
        fill_key(entry, *each.key);
        entry.setRemoved(each.after == nullptr);
        if (each.after != nullptr) {
            fill_value(entry, each.before, *each.after);
        }
    }
}

template <class List, class Map>
Map read_entries(List from, const Map& before) {
    Map entries = before;
    for (const auto entry : from) {
        const auto key = read_key(entry);
        if (entry.getRemoved()) {
            entries.erase(key);
        } else {
            entries.insert_or_assign(key, read_value(entry, value_in(before, key)));
        }
    }
    return entries;
}

void fill_catalog(Catalog::Builder to, const catalog& before, const catalog& after) {
    to.setClusterId(as_data(after.cluster_id));
    to.setVersion(after.version);
    to.setEarlierVersion(before.version);
    to.setIdLimit(after.id_limit);
    to.setCoordinator(raw(after.coordinator));
    to.setCoordinatorEpoch(raw(after.coordinator_epoch));
    to.setCoordinatorWrites(after.coordinator_writes);
    auto switches = to.initSwitches(switch_count);
    for (const auto& [which, on] : after.switches) {
        switches.set(raw(which), on);
    }
    fill_entries([&](unsigned size) { return to.initNamespaces(size); }, before.namespaces,
                 after.namespaces);
    fill_entries([&](unsigned size) { return to.initTables(size); }, before.tables, after.tables,
                 same);
    fill_entries([&](unsigned size) { return to.initSnapshots(size); }, before.snapshots,
                 after.snapshots, same_snapshot);
    fill_entries([&](unsigned size) { return to.initChanges(size); }, before.changes,
                 after.changes);
    fill_entries([&](unsigned size) { return to.initNodes(size); }, before.nodes, after.nodes);
    fill_entries([&](unsigned size) { return to.initPeers(size); }, before.peers, after.peers,
                 same_peer);
    if (after.security && after.security != before.security) {
        to.setSecurity(as_data(troupe::encode(*after.security)));
    }
}

catalog read_catalog(Catalog::Reader from, const catalog& before) {
    if (from.getEarlierVersion() != before.version) {
        malformed("it is a difference from another version");
    }
    catalog contents{.cluster_id = as_string(from.getClusterId()),
                     .version = from.getVersion(),
                     .namespaces = read_entries(from.getNamespaces(), before.namespaces),
                     .tables = read_entries(from.getTables(), before.tables),
                     .snapshots = read_entries(from.getSnapshots(), before.snapshots),
                     .id_limit = from.getIdLimit(),
                     .changes = read_entries(from.getChanges(), before.changes),
                     .nodes = read_entries(from.getNodes(), before.nodes),
                     .coordinator = node_id{from.getCoordinator()},
                     .coordinator_epoch = epoch{from.getCoordinatorEpoch()},
                     .coordinator_writes = from.getCoordinatorWrites()};
    contents.peers = read_entries(from.getPeers(), before.peers);
    contents.security =
        from.hasSecurity() ? decode_security_state(as_view(from.getSecurity())) : before.security;
    const auto switches = from.getSwitches();
    for (unsigned index = 0; index < switch_count; ++index) {
        contents.switches[static_cast<cluster_switch>(index)] =
            index >= switches.size() || switches[index];
    }
    return contents;
}

} // namespace

} // namespace troupe::catalog_format

namespace troupe {

namespace format = catalog_format;

std::string encode_difference(const catalog& before, const catalog& after) {
    return format::encode_as<format::Catalog>(
        [&](auto to) { format::fill_catalog(to, before, after); });
}

catalog apply_difference(const catalog& before, std::string_view difference) {
    return format::decode_as<format::Catalog>(
        difference, [&](auto from) { return format::read_catalog(from, before); });
}

std::string encode(const catalog& contents) {
    return encode_difference({}, contents);
}

catalog decode_catalog(std::string_view bytes) {
    return apply_difference({}, bytes);
}

} // namespace troupe
