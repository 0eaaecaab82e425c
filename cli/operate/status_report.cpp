#include "cli/operate/status_report.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include <fmt/core.h>

#include "cli/operate/nodes.hpp"

namespace troupe {

namespace {

using line = std::vector<std::string>;
using copy_map = std::map<std::pair<region_id, node_id>, const region_status*>;

std::string size_text(std::uint64_t bytes) {
    auto size = static_cast<double>(bytes) / 1024;
    std::string_view units = "KMGT";
    for (; size >= 1000 && units.size() > 1; units.remove_prefix(1)) {
        size /= 1024;
    }
    return fmt::format("{:.1f}{}", size, units.front());
}

std::string in_columns(const std::vector<line>& lines) {
    std::vector<std::size_t> widths(lines.front().size());
    for (const line& each : lines) {
        for (std::size_t column = 0; column < each.size(); ++column) {
            widths[column] = std::max(widths[column], each[column].size());
        }
    }
    std::string text;
    for (const line& each : lines) {
        for (std::size_t column = 0; column + 1 < each.size(); ++column) {
            text += fmt::format("{:{}}", each[column], widths[column] + 2);
        }
        text += each.back() + '\n';
    }
    return text;
}

std::string state_of(const catalog& contents, const node_entry& entry, const node_status& node) {
    if (entry.state == node_state::lost) {
        return "lost";
    }
    return fmt::format("{}{}{}", node.reachable ? "up" : "down",
                       entry.state == node_state::draining ? ",draining" : "",
                       !contents.nodes.empty() && node.id == contents.coordinator ? ",coordinator"
                                                                                  : "");
}

line describe(const catalog& contents, const node_status& node) {
    const auto listed = contents.nodes.find(node.id);
    const bool single = listed == contents.nodes.end();
    const node_entry entry = single ? node_entry{} : listed->second;
    line fields{single ? "-" : printable(address_of(entry)), single ? "-" : id_text(node.id),
                entry.zone.empty() ? "-" : printable(entry.zone), state_of(contents, entry, node)};
    if (node.reachable) {
        std::uint64_t bytes = 0;
        for (const region_status& copy : node.regions) {
            bytes += copy.stored_bytes + copy.memstore_bytes;
        }
        fields.insert(fields.end(),
                      {std::to_string(std::ranges::count_if(node.regions, &region_status::primary)),
                       std::to_string(node.regions.size()), size_text(bytes),
                       size_text(node.memory_used) + '/' + size_text(node.memory_budget),
                       printable(node.version)});
    }
    return fields;
}

struct region_counts {
    std::size_t all = 0;
    std::size_t idle = 0;     ///< They should serve and do not.
    std::size_t degraded = 0; ///< They have fewer sound copies than the nodes could hold.
};

region_counts count_regions(const catalog& contents, const copy_map& copies) {
    const std::size_t nodes = std::ranges::count_if(
        contents.nodes, [](const auto& each) { return each.second.state == node_state::active; });
    region_counts counts;
    for (const auto& [name, table] : contents.tables) {
        const std::size_t wanted = std::min<std::size_t>(table->schema->settings.copies, nodes);
        counts.all += table->regions.size();
        for (const region_descriptor& region : table->regions) {
            if (!table->enabled || !region.assigned) {
                continue;
            }
            const std::size_t sound =
                std::ranges::count_if(region.replicas, [&](const replica& copy) {
                    const auto found = copies.find({region.id, copy.node});
                    return copy.in_sync && found != copies.end() && found->second->whole;
                });
            const auto primary = copies.find({region.id, region.primary()});
            counts.idle += primary == copies.end() || !primary->second->serving ? 1 : 0;
            counts.degraded += sound < wanted ? 1 : 0;
        }
    }
    return counts;
}

} // namespace

status_report report_on(const cluster_status& status) {
    const catalog& contents = *status.catalog;
    std::vector<line> lines;
    copy_map copies;
    std::size_t down = 0;
    for (const node_status& node : status.nodes) {
        lines.push_back(describe(contents, node));
        down += node.reachable ? 0 : 1;
        for (const region_status& copy : node.regions) {
            copies[{copy.id, node.id}] = &copy;
        }
    }
    std::ranges::sort(lines);
    lines.insert(lines.begin(), {"NODE", "ID", "ZONE", "STATE", "PRIMARIES", "COPIES", "DATA",
                                 "MEMORY", "VERSION"});

    const region_counts regions = count_regions(contents, copies);
    std::string faults;
    const auto note = [&](std::size_t number, std::string_view one, std::string_view several) {
        faults += number > 0 ? ' ' + counted(number, one, several) + '.' : "";
    };
    note(down, "node is down", "nodes are down");
    note(std::ranges::count(status.nodes, false, &node_status::reaches_zookeeper),
         "node cannot reach ZooKeeper", "nodes cannot reach ZooKeeper");
    note(regions.idle, "region is not serving", "regions are not serving");
    note(regions.degraded, "region has too few copies in sync",
         "regions have too few copies in sync");
    return {fmt::format("{}{}, {}, {}.{}\n", in_columns(lines),
                        counted(status.nodes.size(), "node", "nodes"),
                        counted(contents.tables.size(), "table", "tables"),
                        counted(regions.all, "region", "regions"),
                        faults.empty() ? " All is well." : faults),
            faults.empty()};
}

} // namespace troupe
