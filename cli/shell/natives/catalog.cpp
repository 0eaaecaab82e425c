// What exists on the server, as Ruby's hashes.
#include "cli/shell/natives/natives.hpp"
#include "protocol/hbase/directory.hpp"
#include "protocol/model/schema_attributes.hpp"

namespace troupe::shell {

namespace {

record fields_of(const attribute_map& attributes) {
    return {attributes.begin(), attributes.end()};
}

value definitions_value(std::span<const attribute_definition> known) {
    record definitions;
    for (const attribute_definition& definition : known) {
        const char* kind = definition.kind == attribute_kind::boolean  ? "boolean"
                           : definition.kind == attribute_kind::choice ? "choice"
                                                                       : "other";
        definitions.emplace_back(definition.name,
                                 record{{"kind", kind},
                                        {"default", definition.default_value},
                                        {"always_described", definition.always_described}});
    }
    return definitions;
}

value catalog_value(const catalog& contents) {
    record namespaces;
    for (const auto& [name, properties] : contents.namespaces) {
        namespaces.emplace_back(name, fields_of(properties));
    }
    list tables;
    for (const auto& [name, entry] : contents.tables) {
        tables.emplace_back(record{{"namespace", name.name_space}, {"qualifier", name.qualifier}});
    }
    list snapshots;
    for (const auto& [name, snapshot] : contents.snapshots) {
        snapshots.emplace_back(record{{"name", name},
                                      {"table", snapshot.table->schema->name.text()},
                                      {"created", raw(snapshot.created)}});
    }
    record switches;
    for (const auto& [name, which] : switch_names) {
        switches.emplace_back(name, contents.switches.at(which));
    }
    return record{{"namespaces", std::move(namespaces)},
                  {"tables", std::move(tables)},
                  {"snapshots", std::move(snapshots)},
                  {"switches", std::move(switches)}};
}

value table_value(const table_entry& table) {
    list families;
    for (const family_schema& family : table.schema->families) {
        families.emplace_back(record{{"name", family.name},
                                     {"attributes", fields_of(family.attributes)},
                                     {"configuration", fields_of(family.configuration)}});
    }
    list splits;
    for (const region_descriptor& region : table.regions) {
        if (!region.range.start.empty()) {
            splits.emplace_back(region.range.start);
        }
    }
    return record{{"enabled", table.enabled},
                  {"families", std::move(families)},
                  {"attributes", fields_of(table.schema->attributes)},
                  {"splits", std::move(splits)}};
}

/// Of the regions that the node leads.
list region_statuses(const node_status& node) {
    list regions;
    for (const region_status& region : node.regions) {
        if (region.primary) {
            regions.emplace_back(record{{"id", raw(region.id)},
                                        {"memstore_bytes", region.memstore_bytes},
                                        {"stored_bytes", region.stored_bytes},
                                        {"segments", region.segments},
                                        {"reads", region.reads},
                                        {"writes", region.writes},
                                        {"compacting", region.compacting},
                                        {"serving", region.serving}});
        }
    }
    return regions;
}

/// A single node's has no host or port.
value server_value(const node_status& node, const catalog& contents) {
    record fields{{"node", node_text(node.id)},
                  {"live", node.reachable},
                  {"coordinator", node.id == contents.coordinator},
                  {"version", node.version},
                  {"memory_budget", node.memory_budget},
                  {"memory_used", node.memory_used},
                  {"regions", region_statuses(node)}};
    const auto listed = contents.nodes.find(node.id);
    if (listed == contents.nodes.end()) {
        fields.emplace_back("started", raw(node.started));
        return fields;
    }
    const node_entry& entry = listed->second;
    fields.insert(fields.end(), {{"started", raw(entry.started)},
                                 {"host", entry.host},
                                 {"port", hbase_rpc_port + entry.port_offset},
                                 {"draining", entry.state == node_state::draining}});
    return fields;
}

value list_servers(client& server) {
    const cluster_status status = server.administer(admin::read_status{});
    list servers;
    for (const node_status& node : status.nodes) {
        servers.push_back(server_value(node, *status.catalog));
    }
    return servers;
}

/// Regions go by the names that HBase's clients see.
hbase::directory read_directory(client& server) {
    return {server.administer(admin::read_catalog{}), {}};
}

value region_value(const hbase::named_region& region) {
    return record{{"id", raw(region.descriptor->id)},
                  {"table", region.table->schema->name.text()},
                  {"name", region.name},
                  {"encoded_name", region.encoded_name},
                  {"start", region.descriptor->range.start},
                  {"end", region.descriptor->range.end},
                  {"node", node_text(region.node())},
                  {"meant_open", region.is_open()}};
}

/// Those of the request's table, or else of all tables.
value list_regions(client& server, const value& request) {
    const hbase::directory names = read_directory(server);
    const hbase::named_table* wanted =
        request["table"].nil() ? nullptr : &names.table(table_of(request));
    list regions;
    for (const auto& [name, table] : names.tables()) {
        if (wanted != nullptr && table.get() != wanted) {
            continue;
        }
        for (const hbase::named_region& region : table->regions) {
            if (!hbase::is_system_region(region.descriptor->id)) {
                regions.push_back(region_value(region));
            }
        }
    }
    return regions;
}

value find_region(client& server, const value& request) {
    const hbase::directory names = read_directory(server);
    const auto found = attempt([&] {
        const hbase::named_region& region = names.region(request["name"].text());
        region.require_writable();
        return region_value(region);
    });
    return found.ok() ? found.value() : value();
}

} // namespace

void define_catalog_natives(interpreter& ruby, client& server) {
    ruby.define("family_attributes",
                [](const value&) { return definitions_value(family_attributes()); });
    ruby.define("table_attributes",
                [](const value&) { return definitions_value(table_attributes()); });
    ruby.define("table_name",
                [](const value& name) { return table_name::parse(name.text()).text(); });

    ruby.define("catalog", [&server](const value&) {
        return catalog_value(*server.administer(admin::read_catalog{}));
    });
    ruby.define("table", [&server](const value& request) {
        return table_value(*server.administer(admin::locate_table{table_of(request)}));
    });
    ruby.define("servers", [&server](const value&) { return list_servers(server); });
    ruby.define("regions",
                [&server](const value& request) { return list_regions(server, request); });
    ruby.define("find_region",
                [&server](const value& request) { return find_region(server, request); });
}

} // namespace troupe::shell
