#include <algorithm>

#include <fmt/core.h>

#include "actors/coordinator/grant_rules.hpp"
#include "actors/coordinator/namespace_rules.hpp"
#include "actors/coordinator/node_calls.hpp"
#include "actors/coordinator/placer.hpp"
#include "actors/coordinator/requests.hpp"
#include "protocol/model/request.hpp"

namespace troupe {
namespace {

constexpr std::size_t max_split_keys = 100'000;

using entry_edit = std::function<void(table_entry&, const catalog&)>;

/// Runs `edit` on a copy of the table's entry, in its turn, and commits the result.
job<> change_entry(coordination& shared, table_name name, entry_edit edit) {
    const turn held = co_await shared.take_table(name);
    const catalog_edit edit_table = [&](catalog_draft& draft) {
        table_entry table = *draft.view().table(name);
        edit(table, draft.view());
        put_table(draft, std::move(table));
    };
    co_await shared.commit(edit_table);
}

/// A family keeps its id, and so its data, for as long as the schema has its name.
job<> change_schema(coordination& shared, table_name name,
                    std::function<void(table_schema&)> edit) {
    const entry_edit edit_entry = [&](table_entry& table, const catalog& /*contents*/) {
        table_schema schema = *table.schema;
        edit(schema);
        resolve(schema);
        schema.id = table.schema->id;
        for (family_schema& family : schema.families) {
            const family_schema* before = table.schema->find_family(family.name);
            family.id = before != nullptr ? before->id : shared.keeper.new_id<family_id>();
        }
        table.schema = std::make_shared<table_schema>(std::move(schema));
    };
    co_await change_entry(shared, std::move(name), edit_entry);
}

[[noreturn]] void refuse_family(const table_schema& schema, std::string_view family,
                                std::string_view reason) {
    throw error(
        error_code::invalid_family_change,
        fmt::format("family {} of table {} {}", quote(family), quote(schema.name.text()), reason));
}

auto existing_family(table_schema& schema, std::string_view family) {
    const auto found = std::ranges::find(schema.families, family, &family_schema::name);
    if (found == schema.families.end()) {
        refuse_family(schema, family, "does not exist");
    }
    return found;
}

std::vector<region_descriptor> regions_between(coordination& shared,
                                               std::vector<std::string> split_keys) {
    if (split_keys.size() > max_split_keys) {
        throw error(error_code::too_large,
                    fmt::format("{} split keys were given; a new table may have at most {}",
                                split_keys.size(), max_split_keys));
    }
    std::ranges::for_each(split_keys, check_split_key);
    std::ranges::sort(split_keys);
    if (const auto twice = std::ranges::adjacent_find(split_keys); twice != split_keys.end()) {
        throw error(error_code::invalid_argument,
                    fmt::format("the split key {} is given twice", quote(*twice)));
    }

    const stamp created = shared.new_region_stamp();
    std::vector<region_descriptor> regions;
    std::string start;
    split_keys.emplace_back();
    for (std::string& end : split_keys) {
        regions.push_back(shared.new_region({std::move(start), end}, created));
        regions.back().chosen_start = regions.size() > 1;
        start = std::move(end);
    }
    return regions;
}

} // namespace

void check_split_key(std::string_view key) {
    if (key.empty()) {
        throw error(error_code::invalid_argument, "a split key cannot be empty");
    }
    if (key.size() > max_row_key_size) {
        throw error(error_code::too_large,
                    fmt::format("the split key {} is longer than a row key may be, {} bytes",
                                quote(key), max_row_key_size));
    }
}

job<> serve(coordination& shared, const admin::create_table& request) {
    table_schema schema = request.schema;
    resolve(schema);
    if (schema.name.is_system_view()) {
        throw error(error_code::table_exists,
                    fmt::format("table {} already exists", quote(schema.name.text())));
    }
    const turn held = co_await shared.take_table(request.schema.name);
    check_name_is_free(shared.contents(), schema.name);

    schema.id = shared.keeper.new_id<table_id>();
    for (family_schema& family : schema.families) {
        family.id = shared.keeper.new_id<family_id>();
    }
    const table_entry unplaced{.schema = std::make_shared<table_schema>(std::move(schema)),
                               .regions = regions_between(shared, request.split_keys)};
    const catalog_edit edit = [&](catalog_draft& draft) {
        table_entry table = unplaced;
        place_empty_regions(shared, draft.view(), *table.schema, table.regions);
        put_table(draft, std::move(table));
        grant_to_creator(draft, request.schema.name, request.owner);
    };
    co_await shared.commit(edit);
}

job<> serve(coordination& shared, const admin::alter_table& request) {
    return change_schema(shared, request.schema.name,
                         [&](table_schema& schema) { schema = request.schema; });
}

job<> serve(coordination& shared, const admin::add_family& request) {
    return change_schema(shared, request.table, [&](table_schema& schema) {
        if (schema.find_family(request.family.name) != nullptr) {
            refuse_family(schema, request.family.name, "already exists");
        }
        schema.families.push_back(request.family);
    });
}

job<> serve(coordination& shared, const admin::alter_family& request) {
    return change_schema(shared, request.table, [&](table_schema& schema) {
        *existing_family(schema, request.family.name) = request.family;
    });
}

job<> serve(coordination& shared, const admin::drop_family& request) {
    return change_schema(shared, request.table, [&](table_schema& schema) {
        schema.families.erase(existing_family(schema, request.family));
        if (schema.families.empty()) {
            refuse_family(schema, request.family, "is its only one; drop the table instead");
        }
    });
}

job<> serve(coordination& shared, const admin::enable_table& request) {
    return change_entry(shared, request.table,
                        [&](table_entry& table, const catalog& /*contents*/) {
                            if (table.enabled) {
                                throw error(error_code::table_not_disabled,
                                            fmt::format("table {} is already enabled",
                                                        quote(request.table.text())));
                            }
                            table.enabled = true;
                            for (region_descriptor& region : table.regions) {
                                region.epoch = successor(region.epoch);
                                region.assigned = true;
                            }
                        });
}

job<> serve(coordination& shared, const admin::disable_table& request) {
    std::vector<region_id> regions;
    const entry_edit disable = [&](table_entry& table, const catalog& /*contents*/) {
        if (!table.enabled) {
            throw error(error_code::table_disabled,
                        fmt::format("table {} is already disabled", quote(request.table.text())));
        }
        table.enabled = false;
        regions = ids_of(table.regions);
    };
    co_await change_entry(shared, request.table, disable);
    co_await flush_copies(shared, regions);
}

job<> serve(coordination& shared, const admin::truncate_table& request) {
    return change_entry(shared, request.table, [&](table_entry& table, const catalog& contents) {
        check_disabled(table, "truncate it");
        table.enabled = true;
        if (!request.keep_splits) {
            table.regions = {region_descriptor()};
        }
        const stamp created = shared.new_region_stamp();
        for (region_descriptor& region : table.regions) {
            region = shared.new_region_like(region, created);
        }
        place_empty_regions(shared, contents, *table.schema, table.regions);
    });
}

job<> serve(coordination& shared, const admin::drop_table& request) {
    const turn held = co_await shared.take_table(request.table);
    check_disabled(*shared.contents().table(request.table), "drop it");
    const catalog_edit edit = [&](catalog_draft& draft) {
        draft.edit().tables.erase(request.table);
        drop_stale_grants(draft, scope::of(request.table));
    };
    co_await shared.commit(edit);
}

} // namespace troupe
