#include <limits>

#include <fmt/core.h>

#include "actors/coordinator/grant_rules.hpp"
#include "actors/coordinator/namespace_rules.hpp"
#include "actors/coordinator/requests.hpp"
#include "protocol/model/digits.hpp"
#include "protocol/model/schema_attributes.hpp"

namespace troupe {
namespace {

constexpr std::string_view max_tables = "hbase.namespace.quota.maxtables";
constexpr std::string_view max_regions = "hbase.namespace.quota.maxregions";
constexpr std::size_t max_property_bytes = 1 << 20;

std::uint64_t quota(const attribute_map& properties, std::string_view name) {
    const auto found = properties.find(name);
    if (found == properties.end()) {
        return std::numeric_limits<std::uint64_t>::max();
    }
    const std::string_view digits = found->second;
    const std::uint64_t limit = parse_number<std::uint64_t>(digits).value_or(0);
    if (limit == 0) {
        throw error(error_code::constraint_violated,
                    fmt::format("{} is {}; give a positive number", name, quote(digits)));
    }
    return limit;
}

void check_properties(const attribute_map& properties) {
    quota(properties, max_tables);
    quota(properties, max_regions);
    if (attribute_bytes(properties) > max_property_bytes) {
        throw error(
            error_code::too_large,
            fmt::format("a namespace may have at most {} bytes of properties", max_property_bytes));
    }
}

const attribute_map& properties_of(const catalog& contents, const std::string& name) {
    const auto found = contents.namespaces.find(name);
    if (found == contents.namespaces.end()) {
        throw error(error_code::namespace_not_found,
                    fmt::format("namespace {} does not exist", quote(name)));
    }
    return found->second;
}

struct usage {
    std::uint64_t tables = 0;
    std::uint64_t regions = 0;
};

usage usage_of(const catalog& contents, const std::string& name) {
    usage used;
    for (auto table = contents.tables.lower_bound({name, ""});
         table != contents.tables.end() && table->first.name_space == name; ++table) {
        ++used.tables;
        used.regions += table->second->regions.size();
    }
    return used;
}

} // namespace

void check_name_is_free(const catalog& contents, const table_name& table) {
    properties_of(contents, table.name_space);
    if (contents.tables.contains(table)) {
        throw error(error_code::table_exists,
                    fmt::format("table {} already exists", quote(table.text())));
    }
}

void check_namespace_admits(const catalog& contents, const table_entry& table) {
    const table_name& name = table.schema->name;
    const attribute_map& properties = properties_of(contents, name.name_space);
    const auto before = contents.tables.find(name);
    const bool is_new = before == contents.tables.end();
    const std::size_t regions_before = is_new ? 0 : before->second->regions.size();
    if (properties.empty() || table.regions.size() <= regions_before) {
        return;
    }

    const auto check = [&](std::string_view property, std::uint64_t wanted) {
        if (wanted > quota(properties, property)) {
            throw error(error_code::constraint_violated,
                        fmt::format("table {} would take namespace {} past its {} of {}; raise it",
                                    quote(name.text()), quote(name.name_space), property,
                                    quota(properties, property)));
        }
    };
    const usage used = usage_of(contents, name.name_space);
    if (is_new) {
        check(max_tables, used.tables + 1);
    }
    check(max_regions, used.regions - regions_before + table.regions.size());
}

void put_table(catalog_draft& draft, table_entry table) {
    check_namespace_admits(draft.view(), table);
    const table_name name = table.schema->name;
    draft.edit().tables[name] = std::make_shared<table_entry>(std::move(table));
    drop_stale_grants(draft, scope::of(name));
}

job<> serve(coordination& shared, const admin::create_namespace& request) {
    return shared.commit([&](catalog_draft& draft) {
        check_namespace_name(request.name);
        check_properties(request.properties);
        if (draft.view().namespaces.contains(request.name)) {
            throw error(error_code::namespace_exists,
                        fmt::format("namespace {} already exists", quote(request.name)));
        }
        draft.edit().namespaces.emplace(request.name, request.properties);
    });
}

job<> serve(coordination& shared, const admin::alter_namespace& request) {
    return shared.commit([&](catalog_draft& draft) {
        properties_of(draft.view(), request.name);
        check_properties(request.properties);
        draft.edit().namespaces[request.name] = request.properties;
    });
}

job<> serve(coordination& shared, const admin::drop_namespace& request) {
    return shared.commit([&](catalog_draft& draft) {
        properties_of(draft.view(), request.name);
        if (request.name == "default" || request.name == "hbase") {
            throw error(
                error_code::constraint_violated,
                fmt::format("namespace {} is reserved and cannot be dropped", quote(request.name)));
        }
        if (const std::uint64_t tables = usage_of(draft.view(), request.name).tables; tables > 0) {
            throw error(error_code::constraint_violated,
                        fmt::format("namespace {} still has {} table(s); drop them first",
                                    quote(request.name), tables));
        }
        draft.edit().namespaces.erase(request.name);
        drop_stale_grants(draft, {request.name});
    });
}

} // namespace troupe
