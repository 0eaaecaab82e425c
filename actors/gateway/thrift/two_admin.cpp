// Thrift 2's calls about namespaces, tables, regions and grants.
#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "actors/gateway/hbase/name_pattern.hpp"
#include "actors/gateway/thrift/methods.hpp"
#include "actors/gateway/thrift/work.hpp"
#include "protocol/hbase/table_lists.hpp"
#include "protocol/model/access_requests.hpp"
#include "protocol/model/schema_attributes.hpp"
#include "protocol/thrift/descriptors.hpp"

namespace troupe::thrift::two {

namespace {

/// Reads the first argument, which names a table, and any others.
template <class... Values>
table_name read_table_name(caller& client, field<Values>... others) {
    table_name_message name;
    client.read(field{1, name}, others...);
    return from_message(name);
}

const table_entry& read_table(caller& client) {
    return *client.node().names()->table(read_table_name(client)).entry;
}

std::string read_namespace_name(caller& client) {
    std::string_view name;
    client.read(field{1, name});
    check_namespace_name(name);
    return std::string(name);
}

void create_table(caller& client) {
    table_message table;
    std::vector<std::string_view> keys;
    client.read(field{1, table}, field{2, keys});
    administer(client, admin::create_table{from_message(table), {keys.begin(), keys.end()}});
}

void modify_table(caller& client) {
    table_message table;
    client.read(field{1, table});
    administer(client, admin::alter_table{from_message(table)});
}

template <class Request>
void change_table(caller& client) {
    administer(client, Request{read_table_name(client)});
}

void truncate_table(caller& client) {
    admin::truncate_table request;
    request.table = read_table_name(client, field{2, request.keep_splits});
    administer(client, std::move(request));
}

template <class Request>
void change_family(caller& client) {
    family_message family;
    table_name table = read_table_name(client, field{2, family});
    administer(client, Request{std::move(table), from_message(family)});
}

void delete_family(caller& client) {
    std::string_view family;
    table_name table = read_table_name(client, field{2, family});
    administer(client, admin::drop_family{std::move(table), std::string(family)});
}

void table_exists(caller& client) {
    client.answer(client.node().names()->find_table(read_table_name(client).text()) != nullptr);
}

template <bool Enabled>
void is_in_state(caller& client) {
    client.answer(read_table(client).enabled == Enabled);
}

/// Whether it exists, all its regions serve, and one starts at each of the keys.
void is_available(caller& client) {
    std::vector<std::string_view> keys;
    const hbase::named_table* table =
        client.node().names()->find_table(read_table_name(client, field{2, keys}).text());
    const auto starts_region = [table](std::string_view key) {
        return table->entry->region_holding(key).range.start == key;
    };
    client.answer(table != nullptr &&
                  std::ranges::all_of(table->regions, &hbase::named_region::is_open) &&
                  std::ranges::all_of(keys, starts_region));
}

void describe_table(caller& client) {
    client.answer(
        to_message(*client.node().described_table(read_table_name(client)).entry->schema));
}

/// Leaves out those that do not exist. To name none is to ask for all.
hbase::table_list by_names(caller& client) {
    std::vector<table_name_message> wanted;
    client.read(field{1, wanted});
    if (wanted.empty()) {
        return client.node().tables_in({}, false);
    }
    const hbase::directory& names = *client.node().names();
    const viewer_ptr sight = client.node().tables().sight();
    hbase::table_list tables;
    std::set<const hbase::named_table*> listed;
    for (const table_name_message& name : wanted) {
        const hbase::named_table* table = names.find_table(from_message(name).text());
        if (table != nullptr && listed.insert(table).second) {
            sight->require_sight(table->entry->schema->name);
            tables.push_back(table);
        }
    }
    return tables;
}

hbase::table_list by_pattern(caller& client) {
    std::optional<std::string_view> pattern;
    bool include_system = false;
    client.read(field{1, pattern}, field{2, include_system});
    hbase::table_list tables = client.node().tables_in({}, include_system);
    if (pattern) {
        hbase::keep_matching(hbase::compile_pattern(std::string(*pattern)), tables);
    }
    return tables;
}

hbase::table_list by_namespace(caller& client) {
    return client.node().tables_in(read_namespace_name(client), true);
}

template <hbase::table_list (*Choose)(caller&)>
void describe_tables(caller& client) {
    std::vector<table_message> described;
    for (const hbase::named_table* table : Choose(client)) {
        described.push_back(to_message(*table->entry->schema));
    }
    client.answer(described);
}

template <hbase::table_list (*Choose)(caller&)>
void name_tables(caller& client) {
    std::vector<table_name_message> named;
    for (const hbase::named_table* table : Choose(client)) {
        named.push_back(to_message(table->entry->schema->name));
    }
    client.answer(named);
}

void locate_row(caller& client) {
    std::string_view name;
    std::string_view row;
    client.read(field{1, name}, field{2, row});
    const hbase::directory& names = *client.node().names();
    const hbase::named_table& table = names.table(table_name::parse(name));
    const auto index = &table.entry->region_holding(row) - table.entry->regions.data();
    client.answer(to_message(table.regions[index], names));
}

void locate_all(caller& client) {
    std::string_view name;
    client.read(field{1, name});
    const hbase::directory& names = *client.node().names();
    std::vector<location_message> locations;
    if (const hbase::named_table* table = names.find_table(table_name::parse(name).text())) {
        for (const hbase::named_region& region : table->regions) {
            locations.push_back(to_message(region, names));
        }
    }
    client.answer(locations);
}

template <class Request>
void change_namespace(caller& client) {
    namespace_message space;
    client.read(field{1, space});
    administer(client, Request{space.name, {space.properties.begin(), space.properties.end()}});
}

void delete_namespace(caller& client) {
    administer(client, admin::drop_namespace{read_namespace_name(client)});
}

void describe_namespace(caller& client) {
    const std::string name = read_namespace_name(client);
    client.answer(to_message(name, client.node().namespace_properties(name)));
}

void describe_namespaces(caller& client) {
    std::vector<namespace_message> described;
    for (const auto& [name, properties] :
         hbase::described_namespaces(*client.node().names(), *client.node().tables().sight())) {
        described.push_back(to_message(name, properties));
    }
    client.answer(described);
}

void name_namespaces(caller& client) {
    std::vector<std::string> named;
    for (const auto& [name, properties] : client.node().names()->catalog().namespaces) {
        named.push_back(name);
    }
    client.answer(named);
}

user_permission read_permission(caller& client) {
    constexpr std::int32_t on_table = 0;
    constexpr std::int32_t on_namespace = 1;
    permission_message given;
    client.read(field{1, given});
    const rights named = parse_rights(given.letters);
    if (named == rights::none || (given.scope != on_table && given.scope != on_namespace)) {
        throw error(error_code::invalid_argument,
                    "give the scope TABLE or NAMESPACE, and actions as letters of RWXCA");
    }
    if (given.scope == on_table) {
        return {given.holder, {scope::of(table_name::parse(given.table)), named}};
    }
    check_namespace_name(given.name_space);
    return {given.holder, {{given.name_space}, named}};
}

void control_access(caller& client, admin::access_control request) {
    client.node().tables().administer(
        std::move(request),
        client.then<admin_reply>(
            [](caller& waiting, const admin_reply& /*told*/) { waiting.answer(true); }));
}

void grant(caller& client) {
    control_access(client, access_control(access_call::grant{read_permission(client), true}));
}

void revoke(caller& client) {
    control_access(client, access_control(access_call::revoke{read_permission(client)}));
}

void refuse_slow_log(caller& client) {
    throw error(error_code::unsupported,
                fmt::format("{} is not served, since Troupe does not keep HBase's slow log",
                            client.method_name()));
}

} // namespace

method_map admin_methods() {
    return {
        {"createTable", {create_table}},
        {"modifyTable", {modify_table}},
        {"deleteTable", {change_table<admin::drop_table>}},
        {"enableTable", {change_table<admin::enable_table>}},
        {"disableTable", {change_table<admin::disable_table>}},
        {"truncateTable", {truncate_table}},
        {"addColumnFamily", {change_family<admin::add_family>}},
        {"modifyColumnFamily", {change_family<admin::alter_family>}},
        {"deleteColumnFamily", {delete_family}},
        {"tableExists", {table_exists}},
        {"isTableEnabled", {is_in_state<true>}},
        {"isTableDisabled", {is_in_state<false>}},
        {"isTableAvailable", {is_available}},
        {"isTableAvailableWithSplit", {is_available}},
        {"getTableDescriptor", {describe_table}},
        {"getTableDescriptors", {describe_tables<by_names>}},
        {"getTableDescriptorsByPattern", {describe_tables<by_pattern>}},
        {"getTableDescriptorsByNamespace", {describe_tables<by_namespace>}},
        {"getTableNamesByPattern", {name_tables<by_pattern>}},
        {"getTableNamesByNamespace", {name_tables<by_namespace>}},
        {"getRegionLocation", {locate_row}},
        {"getAllRegionLocations", {locate_all}},
        {"createNamespace", {change_namespace<admin::create_namespace>}},
        {"modifyNamespace", {change_namespace<admin::alter_namespace>}},
        {"deleteNamespace", {delete_namespace}},
        {"getNamespaceDescriptor", {describe_namespace}},
        {"listNamespaceDescriptors", {describe_namespaces}},
        {"listNamespaces", {name_namespaces}},
        {"grant", {grant}},
        {"revoke", {revoke}},
        {"getSlowLogResponses", {refuse_slow_log}},
        {"clearSlowLogResponses", {refuse_slow_log}},
    };
}

} // namespace troupe::thrift::two
