// Thrift 1's calls about tables and regions.
#include <algorithm>
#include <chrono>
#include <map>

#include <fmt/core.h>

#include "actors/gateway/thrift/methods.hpp"
#include "actors/gateway/thrift/work.hpp"
#include "protocol/hbase/system_rows.hpp"
#include "protocol/hbase/table_lists.hpp"
#include "protocol/model/schema_attributes.hpp"
#include "protocol/thrift/descriptors.hpp"

namespace troupe::thrift::one {

namespace {

/// A small compaction is then over when its caller goes on, and a large one holds nobody up.
constexpr std::chrono::seconds compaction_patience{1};

std::string_view read_name(caller& client) {
    std::string_view name;
    client.read(field{1, name});
    return name;
}

const hbase::named_table& read_table(caller& client) {
    return client.node().names()->table(table_name::parse(read_name(client)));
}

template <class Request>
void change_table(caller& client) {
    administer(client, Request{table_name::parse(read_name(client))});
}

void create_table(caller& client) {
    std::string_view name;
    std::vector<family_message> families;
    client.read(field{1, name}, field{2, families});
    table_schema schema{.name = table_name::parse(name)};
    for (const family_message& family : families) {
        schema.families.push_back(from_message(family));
        check_family_name(schema.families.back().name);
    }
    administer(client, admin::create_table{std::move(schema)});
}

admin::region_selection table_or_region(const hbase::directory& names, std::string_view name) {
    const auto region = attempt([&] { return &names.region(name); });
    if (region.ok() || name.find(',') != std::string_view::npos) {
        return {region.value()->table->schema->name, region.value()->descriptor->id};
    }
    return {table_name::parse(name)};
}

template <bool Major>
void compact(caller& client) {
    const admin::compact request{table_or_region(*client.node().names(), read_name(client)), Major};
    const auto unanswered = std::make_shared<callback<done>>(
        client.then<done>([](caller& waiting, done /*compacted*/) { waiting.answer(); }));
    const auto answer_once = [unanswered](const result<done>& reply) {
        if (const auto answer = std::exchange(*unanswered, nullptr)) {
            answer(reply);
        }
    };
    table_access& tables = client.node().tables();
    tables.administer(request, [answer_once](const result<admin_reply>& reply) {
        answer_once(reply.ok() ? result<done>() : reply.error());
    });
    tables.loop().after(compaction_patience, [answer_once] { answer_once(done{}); });
}

void is_enabled(caller& client) {
    client.answer(read_table(client).entry->enabled);
}

void list_names(caller& client) {
    std::vector<std::string> names;
    for (const hbase::named_table* table : client.node().tables_in({}, false)) {
        names.push_back(table->name);
    }
    client.answer(names);
}

void list_states(caller& client) {
    std::map<std::string, bool> enabled;
    for (const hbase::named_table* table : client.node().tables_in({}, false)) {
        enabled[table->name] = table->entry->enabled;
    }
    client.answer(enabled);
}

void list_families(caller& client) {
    std::map<std::string, family_message> families;
    const auto& table = client.node().described_table(table_name::parse(read_name(client)));
    for (const family_schema& family : table.entry->schema->families) {
        const family_message message = to_message(family);
        families[message.name] = message;
    }
    client.answer(families);
}

/// A table that does not exist has none.
std::span<const hbase::named_region> regions_of(const hbase::directory& names,
                                                std::string_view name) {
    const hbase::named_table* table = names.find_table(table_name::parse(name).text());
    return table != nullptr ? table->regions : std::span<const hbase::named_region>();
}

void list_regions(caller& client) {
    const hbase::directory& names = *client.node().names();
    std::vector<region_message> regions;
    for (const hbase::named_region& region : regions_of(names, read_name(client))) {
        regions.push_back(to_message(region, names));
    }
    client.answer(regions);
}

/// The argument is a key of hbase:meta, and the answer the last region that is not after it.
void find_region(caller& client) {
    const hbase::directory& names = *client.node().names();
    const std::string_view key = read_name(client);
    const auto regions = regions_of(names, key.substr(0, key.find(',')));
    const auto after = std::ranges::partition_point(regions, [key](const auto& region) {
        return std::is_lteq(hbase::compare_meta_keys(region.name, key));
    });
    if (after == regions.begin()) {
        throw error(error_code::region_not_found,
                    fmt::format("no region holds {}; give TABLE,ROW,99999999999999", quote(key)));
    }
    client.answer(to_message(*std::prev(after), names));
}

} // namespace

method_map admin_methods() {
    return {
        {"createTable", {create_table, declared_errors::already_exists}},
        {"deleteTable", {change_table<admin::drop_table>}},
        {"enableTable", {change_table<admin::enable_table>}},
        {"disableTable", {change_table<admin::disable_table>}},
        {"isTableEnabled", {is_enabled}},
        {"compact", {compact<false>}},
        {"majorCompact", {compact<true>}},
        {"getTableNames", {list_names}},
        {"getTableNamesWithIsTableEnabled", {list_states}},
        {"getColumnDescriptors", {list_families}},
        {"getTableRegions", {list_regions}},
        {"getRegionInfo", {find_region}},
    };
}

} // namespace troupe::thrift::one
