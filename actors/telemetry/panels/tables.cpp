// The panels about tables and their regions.
#include <algorithm>

#include "actors/telemetry/history/health.hpp"
#include "actors/telemetry/panels/panel.hpp"

namespace troupe::telemetry {

namespace {

/// Sums over regions, each as its primary tells of it.
class usage {
public:
    void add(const scene& shown, const region_descriptor& region) {
        if (const copy_picture* copy = shown.picture.copy(region.primary(), region.id)) {
            add(stored_, static_cast<double>(copy->status.stored_bytes));
            add(unflushed_, static_cast<double>(copy->status.memstore_bytes));
            add(segments_, static_cast<double>(copy->status.segments));
            add(reads_, copy->reads_per_second);
            add(writes_, copy->writes_per_second);
        }
    }

    void describe(json::object& to) const {
        to["stored_bytes"] = rounded(stored_);
        to["unflushed_bytes"] = rounded(unflushed_);
        to["segments"] = rounded(segments_);
        to["reads_per_second"] = rounded(reads_);
        to["writes_per_second"] = rounded(writes_);
    }

private:
    static void add(std::optional<double>& sum, std::optional<double> amount) {
        if (amount) {
            sum = sum.value_or(0) + *amount;
        }
    }

    std::optional<double> stored_;
    std::optional<double> unflushed_;
    std::optional<double> segments_;
    std::optional<double> reads_;
    std::optional<double> writes_;
};

std::string_view state_of(const table_entry& table, bool unavailable, bool under_replicated) {
    if (unavailable) {
        return "unavailable";
    }
    if (under_replicated) {
        return "under-replicated";
    }
    return table.enabled ? "serving" : "disabled";
}

std::string_view state_of(const scene& shown, const replica& copy) {
    if (shown.view.silent.contains(copy.node)) {
        return "dead";
    }
    return copy.in_sync ? "in sync" : "catching up";
}

json::object describe(const scene& shown, const table_entry& table,
                      const region_descriptor& region) {
    const region_health health = health_judge(shown.view, shown.picture).of(table, region);
    json::array copies;
    for (const replica& copy : copies_of(region)) {
        copies.emplace_back(
            json::object{{"node", shown.name(copy.node)}, {"state", state_of(shown, copy)}});
    }
    json::object described{
        {"id", raw(region.id)},
        {"start", printable(region.range.start)},
        {"end", printable(region.range.end)},
        {"state", state_of(table, health.unavailable, health.under_replicated())},
        {"epoch", raw(region.epoch)},
        {"copies", std::move(copies)}};
    usage used;
    used.add(shown, region);
    used.describe(described);
    return described;
}

} // namespace

json::object tables_panel(const scene& shown, const arguments& /*asked*/) {
    const health_judge judge(shown.view, shown.picture);
    json::array tables;
    for (const auto& [name, table] : shown.view.catalog->tables) {
        if (!shown.caller.sees(name)) {
            continue;
        }
        json::array families;
        for (const family_schema& family : table->schema->families) {
            families.emplace_back(printable(family.name));
        }
        const health_counts counts = judge.of(*table);
        json::object described{
            {"name", name.text()},
            {"state", state_of(*table, counts.unavailable > 0, counts.under_replicated > 0)},
            {"families", std::move(families)},
            {"regions", counts.regions},
            {"unavailable_regions", counts.unavailable},
            {"under_replicated_regions", counts.under_replicated}};
        usage used;
        for (const region_descriptor& region : table->regions) {
            used.add(shown, region);
        }
        used.describe(described);
        tables.emplace_back(std::move(described));
    }
    return {{"tables", std::move(tables)}};
}

json::object regions_panel(const scene& shown, const arguments& asked) {
    const table_entry& table = *shown.view.catalog->table(asked.table());
    const std::size_t first = &table.region_holding(asked.key("start")) - table.regions.data();
    const std::size_t end = std::min(first + asked.count("limit", 100, 1000), table.regions.size());
    json::array regions;
    for (std::size_t index = first; index < end; ++index) {
        regions.emplace_back(describe(shown, table, table.regions[index]));
    }
    return {{"table", table.schema->name.text()},
            {"total", table.regions.size()},
            {"skipped", first},
            {"regions", std::move(regions)},
            {"next", end < table.regions.size()
                         ? json::value(printable(table.regions[end].range.start))
                         : json::value()}};
}

json::object locate_panel(const scene& shown, const arguments& asked) {
    const table_entry& table = *shown.view.catalog->table(asked.table());
    const std::string row = asked.key("row");
    return {{"table", table.schema->name.text()},
            {"row", printable(row)},
            {"region", describe(shown, table, table.region_holding(row))}};
}

} // namespace troupe::telemetry
