#include "protocol/hbase/client/catalog.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "protocol/hbase/admin.pb.h"
#include "protocol/hbase/descriptors.hpp"
#include "protocol/hbase/wire.hpp"

namespace troupe::hbase {
namespace {

std::string_view after_magic(std::string_view stored) {
    if (!stored.starts_with(protobuf_magic)) {
        checked_reader::throw_malformed();
    }
    return stored.substr(protobuf_magic.size());
}

std::string address_of(std::string_view server_message) {
    const auto server = parse_message<pb::ServerName>(server_message);
    return server.host().empty() ? "" : fmt::format("{}:{}", server.host(), server.port());
}

} // namespace

std::string_view znode_message(std::string_view data) {
    checked_reader in(data);
    if (data.starts_with('\xff')) {
        in.byte();
        in.take(read_big_endian<std::uint32_t>(in)); // Its writer's name.
    }
    return after_magic(in.rest());
}

std::string decode_cluster_id(std::string_view message) {
    return decoding([&] { return std::string(find_bytes(message, 1)); });
}

std::string decode_server(std::string_view message) {
    return decoding([&] { return address_of(find_bytes(message, 1)); });
}

std::string decode_meta_server(std::string_view message) {
    const auto locations = parse_message<pb::Items>(message);
    for (const std::string& item : locations.item()) {
        const auto location = parse_message<pb::RegionLocation>(item);
        if (location.region().replica() == 0) {
            return address_of(location.server().SerializeAsString());
        }
    }
    return {};
}

scan region_listing::scan_for(const table_name& table) {
    // The table's state is under its bare name, and a blank sorts before all that a name may hold.
    return {.start = table.text(), .stop = table.text() + " ,,"};
}

void region_listing::add(const row_view& row) {
    if (rows_.empty() || rows_.back().region.name != row.key) {
        rows_.push_back({{std::string(row.key)}});
    }
    row_state& current = rows_.back();
    if (const auto state = row.cells.find("table", "state")) {
        enabled_ = parse_message<pb::Number>(state->value).value() == 0;
    }
    if (const auto stored = row.cells.find("info", "regioninfo")) {
        const auto info = parse_message<pb::RegionInfo>(after_magic(stored->value));
        current.region.range = {info.start_key(), info.end_key()};
        current.serves = !info.split() && !info.offline();
    }
    if (const auto server = row.cells.find("info", "server")) {
        current.region.server = server->value;
    }
}

std::vector<listed_region> region_listing::regions(const table_name& table) const {
    std::vector<listed_region> serving;
    std::string reached;
    for (const row_state& row : rows_) {
        if (!row.serves) {
            continue;
        }
        if (row.region.range.start != reached || row.region.range.empty()) {
            break;
        }
        reached = serving.emplace_back(row.region).range.end;
        if (reached.empty()) {
            return serving;
        }
    }
    throw error(error_code::region_not_serving,
                fmt::format("hbase:meta has a hole or an overlap in table {} at the key {}; if it "
                            "lasts, repair it with HBCK",
                            quote(table.text()), quote(reached)));
}

outgoing_call encode_list_schemas(const table_name* only) {
    return {"GetTableDescriptors",
            only != nullptr ? encode_item(to_message(*only).SerializeAsString()) : ""};
}

std::vector<table_schema> decode_schemas(const response& answer) {
    const auto listed = parse_message<pb::Items>(answer.message);
    std::vector<table_schema> schemas;
    for (const std::string& item : listed.item()) {
        schemas.push_back(from_message(parse_message<pb::TableSchema>(item)));
    }
    return schemas;
}

outgoing_call encode_list_namespaces() {
    return {"ListNamespaceDescriptors"};
}

std::map<std::string, attribute_map, std::less<>> decode_namespaces(const response& answer) {
    const auto listed = parse_message<pb::Items>(answer.message);
    std::map<std::string, attribute_map, std::less<>> namespaces;
    for (const std::string& item : listed.item()) {
        const auto described = parse_message<pb::Namespace>(item);
        namespaces[described.name()] = from_message(described.properties());
    }
    return namespaces;
}

outgoing_call encode_creation(const admin::create_namespace& request) {
    return {"CreateNamespace", encode_item(encode_namespace(request.name, request.properties))};
}

outgoing_call encode_creation(const admin::create_table& request) {
    pb::CreateTable message;
    *message.mutable_schema() = to_message(request.schema);
    for (const std::string& key : request.split_keys) {
        message.add_split_keys(key);
    }
    return {"CreateTable", message.SerializeAsString()};
}

std::uint64_t decode_procedure_id(const response& answer) {
    return parse_message<pb::Number>(answer.message).value();
}

outgoing_call encode_procedure_poll(std::uint64_t procedure) {
    return {"getProcedureResult", encode_number(procedure)};
}

bool decode_procedure_state(const response& answer) {
    enum : std::uint64_t { not_found, running };
    return decoding([&] {
        if (const std::string_view thrown = find_bytes(answer.message, 5); !thrown.empty()) {
            const std::string_view cause = find_bytes(thrown, 2);
            throw error_from_java(find_bytes(cause, 1), find_bytes(cause, 2), true);
        }
        const std::uint64_t state = find_number(answer.message, 1);
        if (state == not_found) {
            throw error(error_code::connection_lost,
                        "HBase's master has forgotten the change; it may have been made");
        }
        return state != running;
    });
}

} // namespace troupe::hbase
