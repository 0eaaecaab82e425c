#include "tests/backup/tables.hpp"

#include <algorithm>
#include <array>
#include <random>

#include <fmt/core.h>

#include "tests/backup/test_store.hpp"

namespace troupe {

namespace {

constexpr std::array families{"kept", "many", "one", "ordered"};

write random_write(std::mt19937& random) {
    constexpr std::array markers{cell_type::delete_family, cell_type::delete_column,
                                 cell_type::delete_family_version, cell_type::delete_version,
                                 cell_type::delete_version};
    const std::string qualifier(random() % 3, 'q');
    const std::string value = random_bytes(random() % 40, random());
    cell written{families.at(random() % families.size()), qualifier, value,
                 static_cast<stamp>(1 + (random() % 9))};
    mutation change{.row = {static_cast<char>(random() % 24 * 4), '\xff'}};
    if (random() % 6 == 0) {
        change.kind = mutation_kind::remove;
        written.type = markers.at(random() % markers.size());
        written.value = {};
        if (written.type == markers[0] || written.type == markers[2]) {
            written.qualifier = {};
        }
    } else if (random() % 8 == 0) {
        written.time_to_live = std::chrono::years(500);
    }
    change.cells.add(written);
    return {{std::move(change)}};
}

void write_all(client& node, const table_name& table, std::vector<operation> writes) {
    for (const result<outcome>& each : node.execute(table, std::move(writes))) {
        each.value();
    }
}

std::string text_of(const attribute_map& attributes) {
    std::string text;
    for (const auto& [name, value] : attributes) {
        text += fmt::format(" {}={}", name, value);
    }
    return text;
}

} // namespace

void create_varied_table(client& node, const table_name& table) {
    node.administer(admin::create_table{
        {table,
         {{"kept", {{"VERSIONS", "9"}, {"KEEP_DELETED_CELLS", "TRUE"}}},
          {"many", {{"VERSIONS", "3"}, {"COMPRESSION", "ZSTD"}, {"BLOCKSIZE", "1024"}}},
          {"one", {{"COMPRESSION", "LZ4"}}, {{"note", "configured"}}},
          {"ordered", {{"VERSIONS", "3"}, {"NEW_VERSION_BEHAVIOR", "true"}}}},
         {{"team", "sales"}}},
        {"0", "m"}});
}

void write_history(client& node, const table_name& table, unsigned seed, bool reshape) {
    std::mt19937 random(seed);
    for (int round = 0; round < 5; ++round) {
        std::vector<operation> writes(300);
        std::ranges::generate(writes, [&] { return random_write(random); });
        write_all(node, table, std::move(writes));
        if (reshape && round < 4) {
            node.administer(admin::flush{{table}});
        }
        if (reshape && round == 1) {
            node.administer(admin::compact{{table}, true});
        }
        if (reshape && round == 3) {
            node.administer(admin::split{{table}, std::string(1, static_cast<char>(20 + seed))});
        }
    }
}

void create_plain_table(client& node, const std::string& table) {
    std::vector<std::string> splits;
    std::vector<operation> writes;
    for (unsigned row = 0; row < 2000; ++row) {
        const std::string key = fmt::format("{:04}", row);
        writes.emplace_back(make_put(key, {{"f:v", random_bytes(1000, row)}}));
        if (row > 0 && row % 100 == 0) {
            splits.push_back(key);
        }
    }
    const table_name name = node.create_table(table, {"f"}, splits).name();
    write_all(node, name, std::move(writes));
    node.administer(admin::flush{{name}});
}

std::vector<std::string> dump(client& node, const std::string& table, const std::string& stop,
                              bool with_markers) {
    std::vector<std::string> lines;
    scanner rows = node.table(table).scan(
        {.stop = stop, .query = {.versions = all_versions, .raw = with_markers}});
    while (const auto row = rows.next()) {
        for (const cell& each : row->cells) {
            lines.push_back(fmt::format("{} {}:{} @{} type {} ttl {} {:x}", printable(row->key),
                                        each.family, each.qualifier, raw(each.stamp),
                                        static_cast<int>(each.type), each.time_to_live.count(),
                                        std::hash<std::string_view>()(each.value)));
        }
    }
    return lines;
}

std::string outline(client& node, const std::string& table) {
    const table_entry_ptr entry = node.administer(admin::locate_table{table_name::parse(table)});
    std::string text =
        (entry->enabled ? "enabled" : "disabled") + text_of(entry->schema->attributes);
    for (const family_schema& family : entry->schema->families) {
        text += '\n' + family.name + text_of(family.attributes) + text_of(family.configuration);
    }
    for (const region_descriptor& region : entry->regions) {
        text += '\n' + printable(region.range.start);
    }
    return text;
}

} // namespace troupe
