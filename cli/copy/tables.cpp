#include "cli/copy/tables.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "protocol/model/schema_attributes.hpp"

namespace troupe::copy {
namespace {

constexpr std::array read_attributes{"VERSIONS", "MIN_VERSIONS", "TTL", "KEEP_DELETED_CELLS",
                                     "NEW_VERSION_BEHAVIOR"};

/// Also of a family with other attributes that Troupe refuses.
family_settings read_settings(const family_schema& family) {
    table_schema alone{.name = {.qualifier = "t"}, .families = {{.name = family.name}}};
    for (const char* name : read_attributes) {
        if (const auto given = family.attributes.find(name); given != family.attributes.end()) {
            alone.families.front().attributes.insert(*given);
        }
    }
    resolve(alone);
    return alone.families.front().settings;
}

/// By the target's name.
using name_map = std::map<table_name, table_name>;

void add_name(name_map& names, const table_name& source, const table_name& target) {
    if (const auto [known, is_new] = names.try_emplace(target, source); known->second != source) {
        throw error(error_code::invalid_argument,
                    fmt::format("both {} and {} would be copied to {}", quote(known->second.text()),
                                quote(source.text()), quote(target.text())));
    }
}

void add_names(name_map& names, std::string_view given, const catalog& contents) {
    if (!given.ends_with(":*")) {
        const std::size_t sign = given.find('=');
        const table_name source = table_name::parse(given.substr(0, sign));
        add_name(names, contents.table(source)->schema->name,
                 sign == std::string_view::npos ? source
                                                : table_name::parse(given.substr(sign + 1)));
        return;
    }
    const std::string_view name_space = given.substr(0, given.size() - 2);
    if (!contents.namespaces.contains(name_space)) {
        throw error(error_code::namespace_not_found,
                    fmt::format("the source has no namespace {}", quote(name_space)));
    }
    for (const auto& [name, entry] : contents.tables) {
        if (name.name_space == name_space) {
            add_name(names, name, name);
        }
    }
}

table_pair describe(const table_entry& source, const table_name& target,
                    const copy_options& options) {
    if (!source.enabled) {
        throw error(error_code::table_disabled,
                    fmt::format("table {} is disabled in the source; enable it, or name the tables "
                                "to copy",
                                quote(source.schema->name.text())));
    }
    table_pair table{source.schema->name,
                     {.name = target, .attributes = source.schema->attributes}};
    attribute_map& attributes = table.target.attributes;
    if (const auto flag = attributes.find("READONLY"); flag != attributes.end()) {
        table.was_read_only = in_capitals(flag->second) == "TRUE";
        flag->second = "false";
    }
    for (const family_schema& family : source.schema->families) {
        table.target.families.push_back({family.name, family.attributes, family.configuration});
    }
    for (const std::string& dropped : options.dropped_attributes) {
        attributes.erase(dropped);
        for (family_schema& family : table.target.families) {
            family.attributes.erase(dropped);
            family.configuration.erase(dropped);
        }
    }
    for (family_schema& family : table.target.families) {
        family.settings = read_settings(family);
    }
    for (const region_descriptor& region : source.regions) {
        table.regions.push_back(region.range);
    }
    return table;
}

bool troupe_takes(table_schema schema) {
    return attempt([&] {
               resolve(schema);
               return done{};
           })
        .ok();
}

/// The options that would drop each attribute which is refused by itself.
std::string advice_on(const table_schema& refused) {
    const table_schema bare{.name = refused.name, .families = {{.name = "f"}}};
    std::string advice;
    for (const auto& attribute : refused.attributes) {
        table_schema alone = bare;
        alone.attributes.insert(attribute);
        advice += troupe_takes(alone) ? "" : " --drop-attribute " + quote(attribute.first);
    }
    for (const family_schema& family : refused.families) {
        for (const auto& attribute : family.attributes) {
            table_schema alone = bare;
            alone.families.front().attributes = {{"VERSIONS", std::to_string(all_versions)}};
            alone.families.front().attributes[attribute.first] = attribute.second;
            advice += troupe_takes(alone) ? "" : " --drop-attribute " + quote(attribute.first);
        }
    }
    return advice;
}

} // namespace

std::string table_pair::label() const {
    return quote(source.text()) + (source == target.name ? "" : " as " + quote(target.name.text()));
}

std::vector<table_pair> choose_tables(client& source, const catalog& contents,
                                      const copy_options& options) {
    name_map names;
    for (const std::string& given : options.tables) {
        add_names(names, given, contents);
    }
    if (options.tables.empty()) {
        for (const auto& [name, entry] : contents.tables) {
            add_name(names, name, name);
        }
    }
    if (names.empty()) {
        throw error(error_code::table_not_found,
                    "the source shows no table to copy; check --from, and the user's rights");
    }
    std::vector<table_pair> tables;
    tables.reserve(names.size());
    for (const auto& [target, name] : names) {
        tables.push_back(describe(*source.administer(admin::locate_table{name}), target, options));
    }
    return tables;
}

void check_troupe_takes(const table_schema& wanted) {
    try {
        table_schema resolved = wanted;
        resolve(resolved);
    } catch (const error& refusal) {
        const std::string advice = advice_on(wanted);
        throw error(refusal.code(),
                    fmt::format("cannot create {}: {}{}{}", quote(wanted.name.text()),
                                refusal.what(), advice.empty() ? "" : " with", advice));
    }
}

void check_fits(const table_schema& wanted, const table_schema& existing) {
    const auto rules = [](const family_settings& of) {
        return std::tuple(of.max_versions, of.min_versions, of.time_to_live, of.keep_deleted_cells,
                          of.new_version_behavior);
    };
    for (const family_schema& family : wanted.families) {
        const family_schema* found = existing.find_family(family.name);
        if (found == nullptr) {
            throw error(error_code::family_not_found,
                        fmt::format("table {} exists in the target without the family {}; add it",
                                    quote(existing.name.text()), quote(family.name)));
        }
        if (rules(read_settings(*found)) != rules(family.settings)) {
            throw error(error_code::constraint_violated,
                        fmt::format("the family {} of {} differs in the target in VERSIONS, "
                                    "MIN_VERSIONS, TTL, KEEP_DELETED_CELLS or "
                                    "NEW_VERSION_BEHAVIOR; make them the source's for the copy",
                                    quote(family.name), quote(existing.name.text())));
        }
    }
}

bool holds_rows(client& cluster, const table_name& table) {
    return cluster.scan(table, {.allow_partial = true}).next().has_value();
}

void create_target(client& target, const table_pair& table) {
    admin::create_table request{table.target};
    for (const key_range& region : table.regions) {
        if (!region.start.empty()) {
            request.split_keys.push_back(region.start);
        }
    }
    target.administer(std::move(request));
}

} // namespace troupe::copy
