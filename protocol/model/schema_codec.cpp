#include "protocol/model/schema_codec.hpp"

#include <cstring>

#include <capnp/message.h>
#include <capnp/serialize.h>
#include <fmt/core.h>

#include "protocol/model/capnp_data.hpp"
#include "protocol/model/catalog.capnp.h"
#include "protocol/model/error.hpp"
#include "protocol/model/schema_attributes.hpp"

namespace troupe {
namespace {

namespace format = catalog_format;

constexpr unsigned switch_count = raw(cluster_switch::snapshot_cleanup) + 1;

[[noreturn]] void malformed(std::string_view fault) {
    throw error(error_code::invalid_argument,
                fmt::format("an encoded schema or catalog is malformed: {}", fault));
}

void fill(capnp::List<format::Attribute>::Builder to, const attribute_map& attributes) {
    unsigned index = 0;
    for (const auto& [name, value] : attributes) {
        auto attribute = to[index++];
        attribute.setName(as_data(name));
        attribute.setValue(as_data(value));
    }
}

attribute_map read(capnp::List<format::Attribute>::Reader from) {
    attribute_map attributes;
    for (const auto attribute : from) {
        attributes.emplace(as_string(attribute.getName()), as_string(attribute.getValue()));
    }
    return attributes;
}

void fill(format::Family::Builder to, const family_schema& family) {
    to.setName(as_data(family.name));
    to.setId(raw(family.id));
    fill(to.initAttributes(family.attributes.size()), family.attributes);
    fill(to.initConfiguration(family.configuration.size()), family.configuration);
}

family_schema read(format::Family::Reader from) {
    return {.name = as_string(from.getName()),
            .attributes = read(from.getAttributes()),
            .configuration = read(from.getConfiguration()),
            .id = family_id{from.getId()}};
}

void fill(format::TableSchema::Builder to, const table_schema& schema) {
    to.setNamespace(as_data(schema.name.name_space));
    to.setQualifier(as_data(schema.name.qualifier));
    to.setId(raw(schema.id));
    fill(to.initAttributes(schema.attributes.size()), schema.attributes);
    auto families = to.initFamilies(schema.families.size());
    for (unsigned index = 0; index < families.size(); ++index) {
        fill(families[index], schema.families[index]);
    }
}

table_schema read(format::TableSchema::Reader from) {
    table_schema schema{.name = {as_string(from.getNamespace()), as_string(from.getQualifier())},
                        .attributes = read(from.getAttributes()),
                        .id = table_id{from.getId()}};
    for (const auto family : from.getFamilies()) {
        schema.families.push_back(read(family));
        check_family_name(schema.families.back().name);
    }
    resolve(schema);
    return schema;
}

void fill(format::Table::Builder to, const table_entry& table) {
    fill(to.initSchema(), *table.schema);
    to.setEnabled(table.enabled);
    auto regions = to.initRegions(table.regions.size());
    unsigned index = 0;
    for (const region_descriptor& region : table.regions) {
        auto added = regions[index++];
        added.setId(raw(region.id));
        added.setStart(as_data(region.range.start));
        added.setCreated(raw(region.created));
        added.setEpoch(raw(region.epoch));
        added.setAssigned(region.assigned);
        auto parents = added.initMergedFrom(region.merged_from.size());
        for (unsigned number = 0; number < parents.size(); ++number) {
            parents[number].setStart(as_data(region.merged_from[number].start));
            parents[number].setCreated(raw(region.merged_from[number].created));
        }
    }
}

table_entry read(format::Table::Reader from) {
    table_entry table{.schema = std::make_shared<table_schema>(read(from.getSchema())),
                      .enabled = from.getEnabled()};
    for (const auto region : from.getRegions()) {
        std::string start = as_string(region.getStart());
        if (!table.regions.empty()) {
            if (start <= table.regions.back().range.start) {
                malformed("a table's regions are out of order");
            }
            table.regions.back().range.end = start;
        }
        table.regions.push_back({.id = region_id{region.getId()},
                                 .range = {.start = std::move(start)},
                                 .created = stamp{region.getCreated()},
                                 .epoch = epoch{region.getEpoch()},
                                 .assigned = region.getAssigned()});
        for (const auto parent : region.getMergedFrom()) {
            table.regions.back().merged_from.push_back(
                {as_string(parent.getStart()), stamp{parent.getCreated()}});
        }
    }
    if (table.regions.empty() || !table.regions.front().range.start.empty()) {
        malformed("a table's regions do not cover every key");
    }
    return table;
}

void fill(format::Snapshot::Builder to, const snapshot_entry& snapshot) {
    to.setName(as_data(snapshot.name));
    to.setCreated(raw(snapshot.created));
    to.setSecondsToLive(snapshot.time_to_live.count());
    to.setSkipFlush(snapshot.skip_flush);
    to.setOwner(as_data(snapshot.owner));
    fill(to.initTable(), *snapshot.table);
}

snapshot_entry read(format::Snapshot::Reader from) {
    return {.name = as_string(from.getName()),
            .created = stamp{from.getCreated()},
            .time_to_live = std::chrono::seconds(from.getSecondsToLive()),
            .skip_flush = from.getSkipFlush(),
            .owner = as_string(from.getOwner()),
            .table = std::make_shared<table_entry>(read(from.getTable()))};
}

void fill(format::Catalog::Builder to, const catalog& contents) {
    to.setClusterId(as_data(contents.cluster_id));
    to.setVersion(contents.version);

    auto namespaces = to.initNamespaces(contents.namespaces.size());
    for (unsigned index = 0; const auto& [name, properties] : contents.namespaces) {
        auto added = namespaces[index++];
        added.setName(as_data(name));
        fill(added.initProperties(properties.size()), properties);
    }
    auto tables = to.initTables(contents.tables.size());
    for (unsigned index = 0; const auto& [name, table] : contents.tables) {
        fill(tables[index++], *table);
    }
    auto snapshots = to.initSnapshots(contents.snapshots.size());
    for (unsigned index = 0; const auto& [name, snapshot] : contents.snapshots) {
        fill(snapshots[index++], snapshot);
    }
    auto switches = to.initSwitches(switch_count);
    for (const auto& [which, on] : contents.switches) {
        switches.set(raw(which), on);
    }
}

catalog read(format::Catalog::Reader from) {
    catalog contents{.cluster_id = as_string(from.getClusterId()), .version = from.getVersion()};
    for (const auto stored : from.getNamespaces()) {
        contents.namespaces.emplace(as_string(stored.getName()), read(stored.getProperties()));
    }
    for (const auto stored : from.getTables()) {
        const auto table = std::make_shared<table_entry>(read(stored));
        contents.tables.emplace(table->schema->name, table);
    }
    for (const auto stored : from.getSnapshots()) {
        contents.snapshots.emplace(as_string(stored.getName()), read(stored));
    }
    const auto switches = from.getSwitches();
    for (unsigned index = 0; index < switch_count; ++index) {
        contents.switches[static_cast<cluster_switch>(index)] =
            index >= switches.size() || switches[index];
    }
    return contents;
}

template <class Root, class Value>
std::string encode_as(const Value& value) {
    capnp::MallocMessageBuilder message;
    fill(message.initRoot<Root>(), value);
    const auto words = capnp::messageToFlatArray(message);
    return {words.asChars().begin(), words.asChars().end()};
}

template <class Root>
auto decode_as(std::string_view bytes) {
    if (bytes.empty() || bytes.size() % sizeof(capnp::word) != 0) {
        malformed("it is cut short");
    }
    auto words = kj::heapArray<capnp::word>(bytes.size() / sizeof(capnp::word));
    std::memcpy(words.asBytes().begin(), bytes.data(), bytes.size());
    try {
        // The limit keeps pointers that share their targets from multiplying the work.
        capnp::FlatArrayMessageReader message(words, {.traversalLimitInWords = 4 * words.size()});
        return read(message.getRoot<Root>());
    } catch (const kj::Exception&) {
        malformed("it is not a valid Cap'n Proto message");
    }
}

} // namespace

std::string encode(const family_schema& family) {
    return encode_as<format::Family>(family);
}

std::string encode(const table_schema& schema) {
    return encode_as<format::TableSchema>(schema);
}

std::string encode(const table_entry& table) {
    return encode_as<format::Table>(table);
}

std::string encode(const catalog& contents) {
    return encode_as<format::Catalog>(contents);
}

family_schema decode_family_schema(std::string_view bytes) {
    return decode_as<format::Family>(bytes);
}

table_schema decode_table_schema(std::string_view bytes) {
    return decode_as<format::TableSchema>(bytes);
}

table_entry decode_table_entry(std::string_view bytes) {
    return decode_as<format::Table>(bytes);
}

catalog decode_catalog(std::string_view bytes) {
    return decode_as<format::Catalog>(bytes);
}

} // namespace troupe
