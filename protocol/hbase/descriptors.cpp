#include "protocol/hbase/descriptors.hpp"

namespace troupe::hbase {
namespace {

void add_pairs(const attribute_map& values, pair_list& to) {
    for (const auto& [name, value] : values) {
        pb::Pair& pair = *to.Add();
        pair.set_name(name);
        pair.set_value(value);
    }
}

} // namespace

attribute_map from_message(const pair_list& pairs) {
    attribute_map values;
    for (const pb::Pair& pair : pairs) {
        values[pair.name()] = pair.value();
    }
    return values;
}

table_name from_message(const pb::TableName& name) {
    return {name.name_space().empty() ? "default" : name.name_space(), name.qualifier()};
}

family_schema from_message(const pb::FamilySchema& family) {
    return {.name = family.name(),
            .attributes = from_message(family.attributes()),
            .configuration = from_message(family.configuration())};
}

table_schema from_message(const pb::TableSchema& schema) {
    table_schema decoded{.name = from_message(schema.name()),
                         .attributes = from_message(schema.configuration())};
    decoded.attributes.merge(from_message(schema.attributes()));
    for (const pb::FamilySchema& family : schema.families()) {
        decoded.families.push_back(from_message(family));
    }
    return decoded;
}

pb::TableName to_message(const table_name& name) {
    pb::TableName message;
    message.set_name_space(name.name_space);
    message.set_qualifier(name.qualifier);
    return message;
}

pb::TableSchema to_message(const table_schema& schema) {
    pb::TableSchema message;
    *message.mutable_name() = to_message(schema.name);
    // HBase adds this to every table, and clients that compare descriptors expect it.
    attribute_map attributes = schema.attributes;
    attributes.emplace(file_tracker_attribute, "DEFAULT");
    add_pairs(attributes, *message.mutable_attributes());
    for (const family_schema& family : schema.families) {
        pb::FamilySchema& added = *message.add_families();
        added.set_name(family.name);
        add_pairs(family.attributes, *added.mutable_attributes());
        add_pairs(family.configuration, *added.mutable_configuration());
    }
    return message;
}

pb::RegionInfo to_message(const named_region& region) {
    pb::RegionInfo message;
    message.set_created(raw(region.descriptor->created));
    *message.mutable_table() = to_message(region.table->schema->name);
    message.set_start_key(region.descriptor->range.start);
    message.set_end_key(region.descriptor->range.end);
    message.set_offline(false);
    message.set_split(false);
    message.set_replica(static_cast<std::int32_t>(region.replica));
    return message;
}

pb::ServerName to_message(const server_name& server) {
    pb::ServerName message;
    message.set_host(server.host);
    message.set_port(server.port);
    message.set_start_code(raw(server.started));
    return message;
}

std::string encode_namespace(const std::string& name, const attribute_map& properties) {
    pb::Namespace message;
    message.set_name(name);
    add_pairs(properties, *message.mutable_properties());
    return message.SerializeAsString();
}

std::string encode_table_state(const table_entry& table) {
    return encode_number(table.enabled ? 0 : 1);
}

std::string encode_number(std::uint64_t value) {
    pb::Number message;
    message.set_value(value);
    return message.SerializeAsString();
}

std::string encode_item(const std::string& bytes) {
    pb::Items message;
    message.add_item(bytes);
    return message.SerializeAsString();
}

} // namespace troupe::hbase
