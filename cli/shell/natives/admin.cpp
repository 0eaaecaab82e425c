// Changes to namespaces, tables, regions, snapshots and switches.
#include "cli/shell/natives/natives.hpp"

namespace troupe::shell {

namespace {

attribute_map attributes_of(const value& hash) {
    attribute_map attributes;
    for (const auto& [name, text] : hash.fields()) {
        attributes[name] = text.text();
    }
    return attributes;
}

table_schema schema_of(const value& request) {
    table_schema schema{.name = table_of(request),
                        .attributes = attributes_of(request["attributes"])};
    for (const value& family : request["families"].items()) {
        schema.families.push_back({.name = family["name"].text(),
                                   .attributes = attributes_of(family["attributes"]),
                                   .configuration = attributes_of(family["configuration"])});
    }
    resolve(schema);
    return schema;
}

region_id region_of(const value& id) {
    return static_cast<region_id>(id.integer_or(0));
}

admin::region_selection selection_of(const value& request) {
    return {table_of(request), region_of(request["region"])};
}

std::optional<std::string> optional_text(const value& text) {
    return text.nil() ? std::nullopt : std::optional(text.text());
}

// Each of these makes a request from its Ruby fields.

template <class Request>
Request on_table(const value& request) {
    return {table_of(request)};
}

template <class Request>
Request on_region(const value& request) {
    return {region_of(request["region"])};
}

admin::drop_snapshot drop_snapshot(const value& request) {
    return {request["snapshot"].text()};
}

template <class Request>
Request with_properties(const value& request) {
    return {request["namespace"].text(), attributes_of(request["properties"])};
}

admin::drop_namespace drop_namespace(const value& request) {
    return {request["namespace"].text()};
}

admin::create_table create_table(const value& request) {
    return {schema_of(request), request["splits"].texts()};
}

admin::alter_table alter_table(const value& request) {
    return {schema_of(request)};
}

admin::truncate_table truncate_table(const value& request) {
    return {table_of(request), request["keep_splits"].truthy()};
}

admin::flush flush(const value& request) {
    return {selection_of(request)};
}

admin::compact compact(const value& request) {
    return {selection_of(request), request["major"].truthy(), optional_text(request["family"])};
}

admin::split split(const value& request) {
    return {selection_of(request), optional_text(request["key"])};
}

admin::merge merge(const value& request) {
    admin::merge merged;
    for (const value& id : request["regions"].items()) {
        merged.regions.push_back(region_of(id));
    }
    return merged;
}

admin::move_region move_region(const value& request) {
    return {region_of(request["region"]), node_of(request)};
}

admin::drain_node drain_node(const value& request) {
    return {node_of(request), request["draining"].truthy()};
}

admin::take_snapshot take_snapshot(const value& request) {
    return {.name = request["snapshot"].text(),
            .table = table_of(request),
            .time_to_live = std::chrono::seconds(request["time_to_live"].integer()),
            .skip_flush = request["skip_flush"].truthy(),
            .owner = request["owner"].text()};
}

admin::clone_snapshot clone_snapshot(const value& request) {
    return {request["snapshot"].text(), table_of(request), request["with_grants"].truthy()};
}

admin::restore_snapshot restore_snapshot(const value& request) {
    return {request["snapshot"].text(), request["with_grants"].truthy()};
}

admin::set_switch set_switch(const value& request) {
    for (const auto& [name, which] : switch_names) {
        if (name == request["switch"].text()) {
            return {which, request["on"].truthy()};
        }
    }
    throw error(error_code::invalid_argument, "there is no such switch");
}

} // namespace

void define_admin_natives(interpreter& ruby, client& server) {
    const auto define = [&](const char* name, auto make_request) {
        ruby.define(name, [&server, make_request](const value& request) {
            server.administer(make_request(request));
            return value();
        });
    };
    define("create_namespace", with_properties<admin::create_namespace>);
    define("alter_namespace", with_properties<admin::alter_namespace>);
    define("drop_namespace", drop_namespace);
    define("create_table", create_table);
    define("alter_table", alter_table);
    define("enable_table", on_table<admin::enable_table>);
    define("disable_table", on_table<admin::disable_table>);
    define("truncate_table", truncate_table);
    define("drop_table", on_table<admin::drop_table>);
    define("flush", flush);
    define("compact", compact);
    define("split", split);
    define("merge", merge);
    define("assign_region", on_region<admin::assign_region>);
    define("unassign_region", on_region<admin::unassign_region>);
    define("move_region", move_region);
    define("drain_node", drain_node);
    define("truncate_region", on_region<admin::truncate_region>);
    define("take_snapshot", take_snapshot);
    define("clone_snapshot", clone_snapshot);
    define("restore_snapshot", restore_snapshot);
    define("drop_snapshot", drop_snapshot);
    ruby.define("balance", [&server](const value&) { return server.administer(admin::balance{}); });
    ruby.define("set_switch",
                [&server](const value& request) { return server.administer(set_switch(request)); });
}

} // namespace troupe::shell
