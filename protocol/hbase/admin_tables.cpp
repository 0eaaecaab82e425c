// The master's calls on tables, families and namespaces.
#include <algorithm>
#include <array>

#include "protocol/hbase/admin_methods.hpp"
#include "protocol/hbase/table_lists.hpp"

namespace troupe::hbase {
namespace {

table_name table_of(const admin_call& call) {
    return from_message(subject<pb::TableName>(call));
}

template <class Request>
admin_plan change_table(const admin_call& call) {
    return as_procedure(call, 2, Request{table_of(call)});
}

template <class Request>
admin_plan change_family(const admin_call& call) {
    const auto family = parse_message<pb::FamilySchema>(find_bytes(call.message, 2));
    return as_procedure(call, 3, Request{table_of(call), from_message(family)});
}

admin_plan drop_family(const admin_call& call) {
    return as_procedure(
        call, 3, admin::drop_family{table_of(call), std::string(find_bytes(call.message, 2))});
}

admin_plan create_table(const admin_call& call) {
    const auto request = parse_message<pb::CreateTable>(call.message);
    return as_procedure(
        call, 3,
        admin::create_table{from_message(request.schema()),
                            {request.split_keys().begin(), request.split_keys().end()}});
}

admin_plan alter_table(const admin_call& call) {
    table_schema schema = from_message(parse_message<pb::TableSchema>(find_bytes(call.message, 2)));
    if (schema.name != table_of(call)) {
        throw error(error_code::invalid_argument,
                    "a table cannot be renamed by altering it; clone a snapshot of it");
    }
    return as_procedure(call, 3, admin::alter_table{std::move(schema)});
}

admin_plan truncate_table(const admin_call& call) {
    const bool keep_splits = parse_message<pb::TruncateTable>(call.message).keep_splits();
    return as_procedure(call, 3, admin::truncate_table{table_of(call), keep_splits});
}

admin_plan flush_table(const admin_call& call) {
    const auto request = parse_message<pb::FlushTable>(call.message);
    const std::vector families(request.families().begin(), request.families().end());
    admin_plan plan = as_procedure(call, 3, {});
    plan.requests = plan_table_flush(call.names->table(table_of(call)), families).requests;
    return plan;
}

/// How HBase lists a store's files. Here it is one more attribute that is stored and echoed.
void set_file_tracker(attribute_map& attributes, std::string_view tracker) {
    if (tracker != "DEFAULT" && tracker != "FILE") {
        throw error(error_code::invalid_argument,
                    quote(tracker) + " is no store file tracker; give DEFAULT or FILE");
    }
    attributes[file_tracker_attribute] = tracker;
    attributes.erase("hbase.store.file-tracker.migration.src.impl");
    attributes.erase("hbase.store.file-tracker.migration.dst.impl");
}

const table_entry& enabled_table(const admin_call& call) {
    const named_table& table = call.names->table(table_of(call));
    if (!table.entry->enabled) {
        throw error(error_code::table_disabled,
                    "table " + quote(table.name) + " is disabled; enable it first");
    }
    return *table.entry;
}

admin_plan set_table_tracker(const admin_call& call) {
    table_schema schema = *enabled_table(call).schema;
    set_file_tracker(schema.attributes, find_bytes(call.message, 2));
    return as_procedure(call, 3, admin::alter_table{std::move(schema)});
}

admin_plan set_family_tracker(const admin_call& call) {
    family_schema family = family_named(enabled_table(call), find_bytes(call.message, 2));
    set_file_tracker(family.configuration, find_bytes(call.message, 3));
    return as_procedure(call, 4, admin::alter_family{table_of(call), std::move(family)});
}

admin_plan table_state(const admin_call& call) {
    return answered(encode_item(encode_table_state(*call.names->table(table_of(call)).entry)));
}

/// An alteration has reached every region by the time that it is answered.
admin_plan alter_status(const admin_call& call) {
    pb::AlterStatus status;
    status.set_regions_left(0);
    status.set_regions(call.names->table(table_of(call)).regions.size());
    return answered(status.SerializeAsString());
}

table_list select_for_descriptors(const admin_call& call) {
    const auto request = parse_message<pb::ListDescriptors>(call.message);
    table_list tables;
    if (request.tables().empty()) {
        tables =
            tables_in(*call.names, call.caller, request.name_space(), request.include_system());
    }
    for (const pb::TableName& name : request.tables()) {
        const named_table* table = call.names->find_table(from_message(name).text());
        if (table != nullptr && std::ranges::find(tables, table) == tables.end()) {
            call.caller.require_sight(table->entry->schema->name);
            tables.push_back(table);
        }
    }
    if (request.has_regex()) {
        keep_matching(call.compile_pattern(request.regex()), tables);
    }
    return tables;
}

table_list select_for_names(const admin_call& call) {
    const auto request = parse_message<pb::ListNames>(call.message);
    table_list tables =
        tables_in(*call.names, call.caller, request.name_space(), request.include_system());
    if (request.has_regex()) {
        keep_matching(call.compile_pattern(request.regex()), tables);
    }
    return tables;
}

table_list select_by_namespace(const admin_call& call) {
    return tables_in(*call.names, call.caller, find_bytes(call.message, 1), true);
}

table_list select_by_state(const admin_call& call) {
    table_list tables = tables_in(*call.names, call.caller, "", false);
    std::erase_if(tables, [enabled = number_in(call) != 0](const named_table* table) {
        return table->entry->enabled != enabled;
    });
    return tables;
}

template <table_list (*Select)(const admin_call&)>
admin_plan list_descriptors(const admin_call& call) {
    pb::Items response;
    for (const named_table* table : Select(call)) {
        response.add_item(to_message(*table->entry->schema).SerializeAsString());
    }
    return answered(response.SerializeAsString());
}

template <table_list (*Select)(const admin_call&)>
admin_plan list_names(const admin_call& call) {
    pb::Items response;
    for (const named_table* table : Select(call)) {
        response.add_item(to_message(table->entry->schema->name).SerializeAsString());
    }
    return answered(response.SerializeAsString());
}

template <class Request>
admin_plan change_namespace(const admin_call& call) {
    const auto given = subject<pb::Namespace>(call);
    return as_procedure(call, 2, Request{given.name(), from_message(given.properties())});
}

admin_plan drop_namespace(const admin_call& call) {
    return as_procedure(call, 2, admin::drop_namespace{std::string(find_bytes(call.message, 1))});
}

admin_plan describe_namespace(const admin_call& call) {
    const std::string name(find_bytes(call.message, 1));
    return answered(
        encode_item(encode_namespace(name, namespace_properties(*call.names, call.caller, name))));
}

template <bool Described>
admin_plan list_namespaces(const admin_call& call) {
    pb::Items response;
    for (const auto& [name, properties] : Described ? described_namespaces(*call.names, call.caller)
                                                    : call.names->catalog().namespaces) {
        response.add_item(Described ? encode_namespace(name, properties) : name);
    }
    return answered(response.SerializeAsString());
}

constexpr auto methods = std::to_array<admin_method>({
    {master_service, "CreateTable", create_table},
    {master_service, "ModifyTable", alter_table},
    {master_service, "EnableTable", change_table<admin::enable_table>},
    {master_service, "DisableTable", change_table<admin::disable_table>},
    {master_service, "DeleteTable", change_table<admin::drop_table>},
    {master_service, "truncateTable", truncate_table},
    {master_service, "FlushTable", flush_table},
    {master_service, "AddColumn", change_family<admin::add_family>},
    {master_service, "ModifyColumn", change_family<admin::alter_family>},
    {master_service, "DeleteColumn", drop_family},
    {master_service, "ModifyTableStoreFileTracker", set_table_tracker},
    {master_service, "ModifyColumnStoreFileTracker", set_family_tracker},
    {master_service, "GetTableState", table_state},
    {master_service, "GetSchemaAlterStatus", alter_status},
    {master_service, "GetTableDescriptors", list_descriptors<select_for_descriptors>},
    {master_service, "ListTableDescriptorsByNamespace", list_descriptors<select_by_namespace>},
    {master_service, "ListTableDescriptorsByState", list_descriptors<select_by_state>},
    {master_service, "GetTableNames", list_names<select_for_names>},
    {master_service, "ListTableNamesByNamespace", list_names<select_by_namespace>},
    {master_service, "ListTableNamesByState", list_names<select_by_state>},
    {master_service, "CreateNamespace", change_namespace<admin::create_namespace>},
    {master_service, "ModifyNamespace", change_namespace<admin::alter_namespace>},
    {master_service, "DeleteNamespace", drop_namespace},
    {master_service, "GetNamespaceDescriptor", describe_namespace},
    {master_service, "ListNamespaceDescriptors", list_namespaces<true>},
    {master_service, "ListNamespaces", list_namespaces<false>},
});

} // namespace

std::span<const admin_method> table_methods() {
    return methods;
}

admin_plan plan_table_flush(const named_table& table, std::span<const std::string> families) {
    for (const std::string& family : families) {
        family_named(*table.entry, family);
    }
    admin_plan plan = awaited(admin::flush{{table.entry->schema->name}});
    skip_without_storage(plan, table.regions.front());
    return plan;
}

} // namespace troupe::hbase
