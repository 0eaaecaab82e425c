// The key heatmap and the hottest rows.
#include <algorithm>

#include "actors/telemetry/history/diagnosis.hpp"
#include "actors/telemetry/panels/panel.hpp"

namespace troupe::telemetry {

namespace {

/// The steps that count as "now".
constexpr std::size_t recent_steps = 6;

/// The table that is asked for, or else the permitted one that has been busiest lately. Null if
/// there is none.
const table_entry* choose_table(const scene& shown, const arguments& asked, const window& time) {
    const catalog& cluster = *shown.view.catalog;
    if (!asked.text("table").empty()) {
        return cluster.table(asked.table()).get();
    }
    std::map<table_id, std::uint64_t> operations;
    for (const step* each : std::span(time.steps).last(recent_steps)) {
        for (const key_load& load : each != nullptr ? each->keys.loads() : heat_column()) {
            operations[load.table] += load.total();
        }
    }
    const table_entry* busiest = nullptr;
    for (const auto& [name, table] : cluster.tables) {
        if ((busiest == nullptr ||
             operations[table->schema->id] > operations[busiest->schema->id]) &&
            shown.caller.holds(rights_to_keys, scope::of(name))) {
            busiest = table.get();
        }
    }
    return busiest;
}

std::vector<heat_column> columns_of(const table_entry& table, const window& time) {
    std::vector<heat_column> columns;
    for (const step* each : time.steps) {
        columns.push_back(each != nullptr ? each->keys.loads() : heat_column());
        std::erase_if(columns.back(),
                      [&](const key_load& load) { return load.table != table.schema->id; });
    }
    return columns;
}

json::array rates_by_band(const heat_column& column, std::span<const band> bands,
                          std::uint64_t key_load::* counted, double seconds) {
    std::vector<std::uint64_t> sums(bands.size());
    for (const key_load& load : column) {
        sums[band_holding(bands, load.key)] += load.*counted;
    }
    json::array rates;
    for (const std::uint64_t sum : sums) {
        rates.push_back(rounded(static_cast<double>(sum) / seconds));
    }
    return rates;
}

} // namespace

json::object heatmap_panel(const scene& shown, const arguments& asked) {
    const window time = shown.window_of(asked.range());
    const table_entry* table = choose_table(shown, asked, time);
    if (table == nullptr) {
        return {{"table", nullptr}};
    }
    const std::vector<heat_column> columns = columns_of(*table, time);
    const std::vector<band> bands = choose_bands(*table, columns);
    json::array described;
    for (const band& each : bands) {
        const region_descriptor& region = table->regions[each.first_region];
        described.emplace_back(json::object{{"start", printable(each.start)},
                                            {"region", raw(region.id)},
                                            {"regions", each.regions},
                                            {"node", shown.name(region.primary())},
                                            {"height", each.height}});
    }
    json::array reads;
    json::array writes;
    const double seconds = time.reach.step_seconds();
    for (const heat_column& column : columns) {
        reads.emplace_back(rates_by_band(column, bands, &key_load::reads, seconds));
        writes.emplace_back(rates_by_band(column, bands, &key_load::writes, seconds));
    }
    json::object panel = time.describe();
    panel["table"] = table->schema->name.text();
    panel["bands"] = std::move(described);
    panel["reads_per_second"] = std::move(reads);
    panel["writes_per_second"] = std::move(writes);
    return panel;
}

json::object hot_rows_panel(const scene& shown, const arguments& asked) {
    const window time = shown.window_of(asked.range());
    const table_entry* table = choose_table(shown, asked, time);
    if (table == nullptr) {
        return {{"table", nullptr}};
    }
    const std::vector<heat_column> columns = columns_of(*table, time);
    std::span<const heat_column> recent = std::span(columns).last(recent_steps);
    while (recent.size() > 1 && recent.front().empty()) {
        recent = recent.subspan(1);
    }
    const diagnosis found = diagnose(*table, choose_bands(*table, columns), recent);
    const double seconds = time.reach.step_seconds() * static_cast<double>(recent.size());
    json::array rows;
    for (const key_load& row : found.hottest) {
        const region_descriptor& region = table->region_holding(row.key);
        rows.emplace_back(json::object{
            {"row", printable(row.key)},
            {"cut_short", row.key.size() == kept_key_size},
            {"share",
             rounded(static_cast<double>(row.total()) / static_cast<double>(found.operations))},
            {"reads_per_second", rounded(static_cast<double>(row.reads) / seconds)},
            {"writes_per_second", rounded(static_cast<double>(row.writes) / seconds)},
            {"region", raw(region.id)},
            {"node", shown.name(region.primary())}});
    }
    return {{"table", table->schema->name.text()},
            {"seconds", rounded(seconds)},
            {"pattern", found.pattern},
            {"sentence", found.sentence},
            {"advice", found.advice},
            {"rows", std::move(rows)}};
}

} // namespace troupe::telemetry
