#include "actors/telemetry/history/health.hpp"

#include <algorithm>

namespace troupe::telemetry {

health_judge::health_judge(const cluster_view& view, const cluster_picture& picture)
    : view_(view), picture_(picture),
      holders_(std::ranges::count_if(view.catalog->nodes, [](const auto& node) {
          return node.second.state == node_state::active;
      })) {}

region_health health_judge::of(const table_entry& table, const region_descriptor& region) const {
    const copy_picture* primary = picture_.copy(region.primary(), region.id);
    // The status may be older than the catalog, and so a backup's.
    const bool refuses = primary != nullptr && primary->status.primary && !primary->status.serving;
    const bool serves = region.assigned && !view_.silent.contains(region.primary()) && !refuses;
    const auto counts = [&](const replica& listed) {
        const copy_picture* copy = picture_.copy(listed.node, region.id);
        return listed.in_sync && !view_.silent.contains(listed.node) &&
               (copy == nullptr || copy->status.whole);
    };
    return {.unavailable = table.enabled && !serves,
            .copies = static_cast<std::size_t>(std::ranges::count_if(copies_of(region), counts)),
            .copies_wanted = std::clamp<std::size_t>(holders_, 1, table.schema->settings.copies)};
}

health_counts health_judge::of(const table_entry& table) const {
    health_counts counts{.regions = table.regions.size()};
    for (const region_descriptor& region : table.regions) {
        const region_health health = of(table, region);
        counts.unavailable += health.unavailable ? 1 : 0;
        counts.under_replicated += health.under_replicated() ? 1 : 0;
    }
    return counts;
}

health_counts health_judge::of_all() const {
    health_counts all;
    for (const auto& [name, table] : view_.catalog->tables) {
        const health_counts counts = of(*table);
        all.regions += counts.regions;
        all.unavailable += counts.unavailable;
        all.under_replicated += counts.under_replicated;
    }
    return all;
}

const std::vector<replica>& copies_of(const region_descriptor& region) {
    static const std::vector<replica> single(1);
    return region.replicas.empty() ? single : region.replicas;
}

} // namespace troupe::telemetry
