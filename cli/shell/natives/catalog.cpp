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

value status_value(const node_status& node) {
    list regions;
    for (const region_status& region : node.regions) {
        regions.emplace_back(record{{"id", raw(region.id)},
                                    {"memstore_bytes", region.memstore_bytes},
                                    {"stored_bytes", region.stored_bytes},
                                    {"segments", region.segments},
                                    {"reads", region.reads},
                                    {"writes", region.writes},
                                    {"compacting", region.compacting}});
    }
    return record{{"version", node.version},
                  {"started", raw(node.started)},
                  {"memory_budget", node.memory_budget},
                  {"memory_used", node.memory_used},
                  {"regions", std::move(regions)}};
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
    const auto found = attempt([&] { return region_value(names.region(request["name"].text())); });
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
    ruby.define("status", [&server](const value&) {
        return status_value(server.administer(admin::read_status{}).nodes.front());
    });
    ruby.define("regions",
                [&server](const value& request) { return list_regions(server, request); });
    ruby.define("find_region",
                [&server](const value& request) { return find_region(server, request); });
}

} // namespace troupe::shell
