#include "protocol/rest/definitions.hpp"

#include <algorithm>

#include "protocol/hbase/wire.hpp"
#include "protocol/rest/base64.hpp"
#include "protocol/rest/document_reader.hpp"
#include "protocol/rest/filter_model.hpp"
#include "protocol/rest/values.hpp"

namespace troupe::rest {

namespace {

using hbase::sized_field;
using hbase::varint_field;

/// As it was sent. Its `caching` changes no result, and neither do `labels`, which no cell has.
struct scanner_model {
    std::string start;
    std::string stop;
    std::vector<std::string> columns;
    std::optional<std::int64_t> batch;
    std::optional<std::int64_t> start_time;
    std::optional<std::int64_t> end_time;
    std::optional<std::int64_t> versions;
    std::string filter;
    bool cache_blocks = true;
};

scanner_model scanner_in(const boost::json::value& document) {
    const fields from(document, "Scanner",
                      {"startRow", "endRow", "column", "batch", "startTime", "endTime",
                       "maxVersions", "filter", "caching", "cacheBlocks", "labels"});
    scanner_model model{.start = from.bytes("startRow").value_or(""),
                        .stop = from.bytes("endRow").value_or(""),
                        .batch = from.integer("batch"),
                        .start_time = from.integer("startTime"),
                        .end_time = from.integer("endTime"),
                        .versions = from.integer("maxVersions"),
                        .filter = from.text("filter").value_or(""),
                        .cache_blocks = from.flag("cacheBlocks").value_or(true)};
    for (const auto& each : from.list("column")) {
        model.columns.push_back(read_base64(text_of(each, "column"), "column"));
    }
    return model;
}

scanner_model scanner_in(protozero::pbf_reader in) {
    scanner_model model;
    while (in.next()) {
        switch (in.tag_and_type()) {
        case sized_field(1):
            model.start = in.get_view();
            break;
        case sized_field(2):
            model.stop = in.get_view();
            break;
        case sized_field(3):
            model.columns.emplace_back(in.get_view());
            break;
        case varint_field(4):
            model.batch = in.get_int32();
            break;
        case varint_field(5):
            model.start_time = in.get_int64();
            break;
        case varint_field(6):
            model.end_time = in.get_int64();
            break;
        case varint_field(7):
            model.versions = in.get_int32();
            break;
        case sized_field(8):
            model.filter = in.get_view();
            break;
        case varint_field(11):
            model.cache_blocks = in.get_uint64() != 0;
            break;
        default:
            in.skip();
        }
    }
    return model;
}

/// Every member but the families and the name, which older clients call `@name`.
attribute_map attributes_in(const fields& from) {
    attribute_map attributes;
    for (const auto& member : from.members()) {
        if (member.key() != "name" && member.key() != "@name" && member.key() != "ColumnSchema") {
            attributes[member.key()] = text_of(member.value(), member.key());
        }
    }
    return attributes;
}

table_schema schema_in(const boost::json::value& document) {
    const fields table(document, "TableSchema");
    table_schema schema{.attributes = attributes_in(table)};
    for (const auto& each : table.list("ColumnSchema")) {
        const fields family(each, "ColumnSchema");
        const std::string_view name = family.find("@name") != nullptr ? "@name" : "name";
        schema.families.push_back({text_of(family.required(name), name), attributes_in(family)});
    }
    return schema;
}

void add_pair(std::string_view message, attribute_map& to) {
    to[std::string(hbase::find_bytes(message, 1))] = hbase::find_bytes(message, 2);
}

family_schema family_in(protozero::pbf_reader in) {
    family_schema family;
    while (in.next()) {
        switch (in.tag_and_type()) {
        case sized_field(1):
            family.name = in.get_view();
            break;
        case sized_field(2):
            add_pair(in.get_view(), family.attributes);
            break;
        case varint_field(3):
            family.attributes["TTL"] = std::to_string(in.get_int32());
            break;
        case varint_field(4):
            family.attributes["VERSIONS"] = std::to_string(in.get_int32());
            break;
        case sized_field(5):
            family.attributes["COMPRESSION"] = in.get_view();
            break;
        default:
            in.skip();
        }
    }
    return family;
}

table_schema schema_in(protozero::pbf_reader in) {
    table_schema schema;
    while (in.next()) {
        switch (in.tag_and_type()) {
        case sized_field(2):
            add_pair(in.get_view(), schema.attributes);
            break;
        case sized_field(3):
            schema.families.push_back(family_in(in.get_message()));
            break;
        case varint_field(5):
            schema.attributes["READONLY"] = in.get_uint64() != 0 ? "true" : "false";
            break;
        default:
            in.skip();
        }
    }
    return schema;
}

attribute_map properties_in(const boost::json::value& document, format form) {
    attribute_map properties;
    for (const auto& each : fields(document, "namespace", {"properties"}).list("properties")) {
        if (form == format::json) {
            for (const auto& member : fields(each, "set of properties").members()) {
                properties[member.key()] = text_of(member.value(), member.key());
            }
            continue;
        }
        for (const auto& element : fields(each, "set of properties", {"entry"}).list("entry")) {
            const fields entry(element, "property", {"key", "value"});
            properties[text_of(entry.required("key"), "key")] = entry.text("value").value_or("");
        }
    }
    return properties;
}

attribute_map properties_in(protozero::pbf_reader in) {
    attribute_map properties;
    while (in.next(1, protozero::pbf_wire_type::length_delimited)) {
        add_pair(in.get_view(), properties);
    }
    return properties;
}

} // namespace

scanner_definition read_scanner(std::string_view body, format form) {
    scanner_model model =
        form == format::protobuf
            ? hbase::decoding([&] { return scanner_in(protozero::pbf_reader(body)); })
            : scanner_in(parse_document(body, form, "Scanner"));

    scanner_definition defined;
    if (model.batch && *model.batch < std::numeric_limits<std::int32_t>::max()) {
        defined.cells_per_page = std::max<std::int64_t>(*model.batch, 1);
    }
    set_bounds(defined.scan, std::move(model.start), std::move(model.stop));

    query& wanted = defined.scan.query;
    std::ranges::sort(model.columns);
    for (const std::string& column : model.columns) {
        select_column(wanted, column);
    }
    wanted.time =
        make_time_range(model.start_time.value_or(0), model.end_time.value_or(raw(latest_stamp)));
    wanted.versions = version_count(model.versions.value_or(all_versions));
    wanted.cache_blocks = model.cache_blocks;
    if (!model.filter.empty()) {
        wanted.filter = read_filter(model.filter);
    }
    return defined;
}

table_schema read_schema(std::string_view body, format form) {
    return form == format::protobuf
               ? hbase::decoding([&] { return schema_in(protozero::pbf_reader(body)); })
               : schema_in(parse_document(body, form, "TableSchema"));
}

attribute_map read_properties(std::string_view body, format form) {
    return form == format::protobuf
               ? hbase::decoding([&] { return properties_in(protozero::pbf_reader(body)); })
               : properties_in(parse_document(body, form, "NamespaceProperties"), form);
}

} // namespace troupe::rest
