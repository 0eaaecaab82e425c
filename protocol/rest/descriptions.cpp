#include "protocol/rest/descriptions.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "protocol/hbase/descriptors.hpp"
#include "protocol/hbase/reported_version.hpp"
#include "protocol/hbase/status_index.hpp"
#include "protocol/model/schema_attributes.hpp"
#include "protocol/model/version.hpp"
#include "protocol/rest/document_writer.hpp"

namespace troupe::rest {

namespace {

/// That of HBase's REST interface, which this one follows.
constexpr std::string_view interface_version = "0.0.3";

std::int64_t count(std::uint64_t number) {
    return static_cast<std::int64_t>(number);
}

std::int64_t mebibytes(std::uint64_t bytes) {
    return count(bytes >> 20);
}

/// HBase gives a host's name here, never its address.
std::string address_of(const hbase::server_name& server) {
    return server.host == "127.0.0.1" ? fmt::format("localhost:{}", server.port) : server.address();
}

std::string lines_of(const std::vector<std::string>& names) {
    std::string text;
    for (const std::string& name : names) {
        text += name + '\n';
    }
    return text;
}

/// As the shell writes them, each after a comma.
std::string arrows_of(const attribute_map& pairs) {
    std::string text;
    for (const auto& [name, value] : pairs) {
        text += fmt::format(", {} => '{}'", legible(name), legible(value));
    }
    return text;
}

attribute_map described_attributes(const family_schema& family) {
    attribute_map described = family.attributes;
    for (const attribute_definition& known : family_attributes()) {
        if (known.always_described) {
            described.emplace(known.name, known.default_value);
        }
    }
    return described;
}

element element_of(const family_schema& family) {
    const attribute_map described = described_attributes(family);
    const auto lifetime = parse_interval(described.at("TTL")).value_or(endless_interval);
    return {{"name", 1, family.name},
            {"attributes", 2, attributes{described}},
            {"", 3, lifetime.count()},
            {"", 4, count(family.settings.max_versions)},
            {"", 5, described.at("COMPRESSION")}};
}

/// One node, and the regions that it serves.
struct node_load {
    const hbase::server_name& server;
    const node_status& status;
    std::vector<std::pair<const hbase::named_region*, region_status>> regions;
    std::uint64_t requests = 0;
};

node_load load_of(const hbase::server_name& server, const hbase::region_list& regions,
                  const hbase::status_index& statuses) {
    node_load load{server, *statuses.live_node(server.node)};
    for (const hbase::named_region* region : regions) {
        const region_status& figures = statuses.of(*region);
        load.regions.emplace_back(region, figures);
        load.requests += figures.reads + figures.writes;
    }
    return load;
}

element element_of(const node_load& node) {
    list_of<element> regions;
    for (const auto& [region, figures] : node.regions) {
        regions.items.push_back({{"name", 1, binary{region->name}},
                                 {"stores", 2, count(region->table->schema->families.size())},
                                 {"storefiles", 3, count(figures.segments)},
                                 {"storefileSizeMB", 4, mebibytes(figures.stored_bytes)},
                                 {"memStoreSizeMB", 5, mebibytes(figures.memstore_bytes)},
                                 {"storefileIndexSizeKB", 6, count(0)},
                                 {"readRequestsCount", 7, count(figures.reads)},
                                 {"writeRequestsCount", 8, count(figures.writes)},
                                 {"rootIndexSizeKB", 9, count(0)},
                                 {"totalStaticIndexSizeKB", 10, count(0)},
                                 {"totalStaticBloomSizeKB", 11, count(0)},
                                 {"totalCompactingKVs", 12, count(0)},
                                 {"currentCompactedKVs", 13, count(0)}});
    }
    return {{"name", 1, address_of(node.server)},
            {"startCode", 2, raw(node.server.started)},
            {"requests", 3, count(node.requests)},
            {"heapSizeMB", 4, mebibytes(node.status.memory_used)},
            {"maxHeapSizeMB", 5, mebibytes(node.status.memory_budget)},
            {"Region", 6, std::move(regions)}};
}

std::string text_of(const node_load& node) {
    std::string text = fmt::format(
        "    {} {}\n        requests={}, regions={}\n        heapSizeMB={}\n"
        "        maxHeapSizeMB={}\n\n",
        address_of(node.server), raw(node.server.started), node.requests, node.regions.size(),
        mebibytes(node.status.memory_used), mebibytes(node.status.memory_budget));
    for (const auto& [region, figures] : node.regions) {
        text += fmt::format(
            "        {0}\n{1}stores={2}\n{1}storefiles={3}\n{1}storefileSizeMB={4}\n"
            "{1}memstoreSizeMB={5}\n{1}readRequestsCount={6}\n{1}writeRequestsCount={7}\n",
            legible(region->name), "            ", region->table->schema->families.size(),
            figures.segments, mebibytes(figures.stored_bytes), mebibytes(figures.memstore_bytes),
            figures.reads, figures.writes);
    }
    return text + '\n';
}

std::string describe_loads(const std::vector<node_load>& live, const std::vector<std::string>& dead,
                           format form) {
    std::uint64_t regions = 0;
    std::uint64_t requests = 0;
    list_of<element> nodes{.item = "Node"};
    std::string text;
    for (const node_load& node : live) {
        regions += node.regions.size();
        requests += node.requests;
        nodes.items.push_back(element_of(node));
        text += text_of(node);
    }
    const double average =
        static_cast<double>(regions) / static_cast<double>(std::max<std::size_t>(live.size(), 1));
    if (form == format::text) {
        return fmt::format("{0} live servers, {1} dead servers, {2:.4f} average load\n\n"
                           "{0} live servers\n{3}{1} dead servers\n{4}",
                           live.size(), dead.size(), average, text, lines_of(dead));
    }
    return write_document({{"regions", 3, count(regions)},
                           {"requests", 4, count(requests)},
                           {"averageLoad", 5, average},
                           {"LiveNodes", 1, std::move(nodes)},
                           {"DeadNodes", 2, list_of<std::string>{dead, "Node"}}},
                          "ClusterStatus", form);
}

} // namespace

std::string describe_version(const std::string& operating_system, format form) {
    const element parts{{"JVM", 2, "none"},
                        {"OS", 3, operating_system},
                        {"Server", 4, fmt::format("Troupe/{}", version)},
                        {"Jersey", 5, "none"},
                        {"Version", 6, std::string(hbase::reported_version)},
                        {"Revision", 7, std::string(version)}};
    if (form == format::text) {
        std::string text = fmt::format("rest {}", interface_version);
        for (const member& part : parts) {
            text += fmt::format(" [{}: {}]", part.name, std::get<std::string>(part.value));
        }
        return text + '\n';
    }
    element all{{"REST", 1, std::string(interface_version)}};
    all.insert(all.end(), parts.begin(), parts.end());
    return write_document(all, "Version", form);
}

std::string describe_cluster_version(format form) {
    const std::string reported(hbase::reported_version);
    return form == format::text
               ? reported
               : write_document({{"Version", 1, reported}}, "ClusterVersion", form);
}

std::string describe_status(const hbase::directory& names, const admin::read_status::reply& status,
                            format form) {
    const hbase::status_index statuses(status);
    auto regions = names.open_regions();
    std::vector<node_load> live;
    std::vector<std::string> dead;
    for (const auto& [node, server] : names.servers()) {
        if (statuses.live_node(node) != nullptr) {
            live.push_back(load_of(server, regions[node], statuses));
        } else {
            dead.push_back(server.text());
        }
    }
    return describe_loads(live, dead, form);
}

std::string describe_tables(const std::vector<std::string>& tables, format form) {
    if (form == format::text || form == format::protobuf) {
        return describe_namespaces(tables, form); // Then both are only names.
    }
    list_of<element> listed;
    for (const std::string& name : tables) {
        listed.items.push_back({{"name", 1, name}});
    }
    return write_document({{"table", 1, std::move(listed)}}, "TableList", form);
}

std::string describe_namespaces(const std::vector<std::string>& namespaces, format form) {
    return form == format::text
               ? lines_of(namespaces)
               : write_document({{"Namespace", 1, list_of<std::string>{namespaces}}}, "Namespaces",
                                form);
}

std::string describe_namespace(const std::string& name, const attribute_map& properties,
                               format form) {
    if (form == format::text) {
        return fmt::format("{{NAME => '{}'{}}}", name, arrows_of(properties));
    }
    if (properties.empty()) {
        return form == format::json ? R"({"properties":null})"
                                    : write_document({}, "NamespaceProperties", form);
    }
    member all{"properties", 1, attributes{properties}};
    if (form == format::json) {
        all.value = element{all};
    } else if (form == format::xml) {
        list_of<element> entries{.item = "entry"};
        for (const auto& [key, value] : properties) {
            entries.items.push_back({{"key", 1, list_of<std::string>{{key}}},
                                     {"value", 2, list_of<std::string>{{value}}}});
        }
        all.value = std::move(entries);
    }
    return write_document({all}, "NamespaceProperties", form);
}

attribute_map described_attributes(const table_schema& schema) {
    attribute_map described = schema.attributes;
    described.emplace("IS_META", "false");
    described.emplace(hbase::file_tracker_attribute, "DEFAULT");
    return described;
}

std::string describe_schema(const table_schema& schema, format form) {
    if (form == format::text) {
        std::string families;
        for (const family_schema& family : schema.families) {
            families += fmt::format("{}{{ NAME => '{}'{} }}", families.empty() ? "" : ", ",
                                    legible(family.name), arrows_of(described_attributes(family)));
        }
        return fmt::format("{{ NAME=> '{}'{}, COLUMNS => [ {} ] }}", schema.name.text(),
                           arrows_of(described_attributes(schema)), families);
    }
    list_of<element> families;
    for (const family_schema& family : schema.families) {
        families.items.push_back(element_of(family));
    }
    element table{{"name", 1, schema.name.text()},
                  {"ColumnSchema", 3, std::move(families)},
                  {"attributes", 2, attributes{described_attributes(schema)}}};
    if (schema.attributes.contains("READONLY")) {
        table.push_back({"", 5, count(schema.settings.read_only ? 1 : 0)});
    }
    return write_document(table, "TableSchema", form);
}

std::string describe_regions(const hbase::directory& names, const hbase::named_table& table,
                             format form) {
    list_of<element> regions;
    std::string text;
    for (const hbase::named_region& region : table.regions) {
        const key_range& range = region.descriptor->range;
        const std::int64_t id = raw(region.descriptor->created);
        const std::string location = address_of(names.server_of(region));
        regions.items.push_back({{"name", 1, region.name},
                                 {"startKey", 2, binary{range.start}},
                                 {"endKey", 3, binary{range.end}},
                                 {"id", 4, id},
                                 {"location", 5, location}});
        text += fmt::format("{} [\n  id={}\n  startKey='{}'\n  endKey='{}'\n  location='{}'\n]\n\n",
                            legible(region.name), id, legible(range.start), legible(range.end),
                            location);
    }
    return form == format::text
               ? text
               : write_document({{"name", 1, table.name}, {"Region", 2, std::move(regions)}},
                                "TableInfo", form);
}

} // namespace troupe::rest
