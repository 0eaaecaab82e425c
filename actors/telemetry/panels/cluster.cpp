// The panels about the cluster as a whole and its nodes.
#include <map>

#include <fmt/format.h>

#include "actors/telemetry/dashboard/dashboard.hpp"
#include "actors/telemetry/history/health.hpp"
#include "actors/telemetry/panels/panel.hpp"
#include "protocol/model/version.hpp"

namespace troupe::telemetry {

namespace {

json::object concern(std::uint64_t count, std::string_view remedy) {
    return {{"count", count}, {"remedy", count > 0 ? json::value(remedy) : json::value()}};
}

std::string remedy_for_dead(const scene& shown) {
    std::vector<std::string> names;
    for (const node_id node : shown.nodes()) {
        if (shown.view.silent.contains(node)) {
            names.push_back(shown.name(node));
        }
    }
    if (shown.view.is_cut_off()) {
        return "This node hears no other, and may itself be cut off. Open another node's "
               "dashboard, and check the network.";
    }
    return fmt::format("Start {} again. If a node is gone for good, run `troupe remove`.",
                       fmt::join(names, ", "));
}

std::string_view remedy_for_unavailable(const scene& shown) {
    return shown.view.silent.empty()
               ? "A split or move takes a moment. If this lasts, look at the events, and `assign` "
                 "a region that was unassigned."
               : "Failover takes about a second. If this lasts, check ZooKeeper, and bring back "
                 "the dead nodes: they may hold the only copies in sync.";
}

std::string_view remedy_for_under_replicated(const scene& shown) {
    return shown.view.silent.empty()
               ? "Copies are catching up or being made. If the count does not fall, look at the "
                 "events and run `troupe check`."
               : "Bring back the dead nodes, or add a node: lost copies are made anew elsewhere "
                 "after a minute.";
}

std::string_view state_of(const scene& shown, node_id node) {
    const auto entry = shown.view.catalog->nodes.find(node);
    if (entry != shown.view.catalog->nodes.end() && entry->second.state == node_state::lost) {
        return "lost";
    }
    if (shown.view.silent.contains(node)) {
        return "dead";
    }
    return entry != shown.view.catalog->nodes.end() && entry->second.state == node_state::draining
               ? "draining"
               : "live";
}

void add_status(json::object& described, const node_picture& node) {
    std::uint64_t stored = 0;
    std::optional<double> served;
    for (const auto& [id, copy] : node.copies) {
        stored += copy.status.stored_bytes;
        if (copy.reads_per_second && copy.writes_per_second) {
            served = served.value_or(0) + *copy.reads_per_second +
                     (copy.status.primary ? *copy.writes_per_second : 0);
        }
    }
    described["version"] = printable(node.status->version);
    described["started"] = raw(node.status->started);
    described["memory_bytes"] = node.status->memory_used;
    described["memory_budget_bytes"] = node.status->memory_budget;
    described["stored_bytes"] = stored;
    described["rows_per_second"] = rounded(served);
}

/// The newest first, and no more than a page can use.
json::array latest(std::vector<json::object> entries) {
    constexpr std::size_t most = 200;
    std::multimap<std::int64_t, json::object*> by_time;
    for (json::object& entry : entries) {
        by_time.emplace(entry.at("time").as_int64(), &entry);
    }
    json::array listed;
    for (auto next = by_time.rbegin(); next != by_time.rend() && listed.size() < most; ++next) {
        listed.emplace_back(std::move(*next->second));
    }
    return listed;
}

} // namespace

json::object health_panel(const scene& shown, const arguments& /*asked*/) {
    const catalog& cluster = *shown.view.catalog;
    const health_counts counts = health_judge(shown.view, shown.picture).of_all();
    return {{"time", raw(shown.gathered_at)},
            {"node", shown.name(shown.view.self)},
            {"version", version},
            {"cluster_id", printable(cluster.cluster_id)},
            {"nodes", members(shown.view).size()},
            {"tables", cluster.tables.size()},
            {"regions", counts.regions},
            {"dead_nodes", concern(shown.view.silent.size(), remedy_for_dead(shown))},
            {"unavailable_regions", concern(counts.unavailable, remedy_for_unavailable(shown))},
            {"under_replicated_regions",
             concern(counts.under_replicated, remedy_for_under_replicated(shown))}};
}

json::object nodes_panel(const scene& shown, const arguments& /*asked*/) {
    const catalog& cluster = *shown.view.catalog;
    std::map<node_id, std::uint64_t> primaries;
    std::map<node_id, std::uint64_t> copies;
    for (const auto& [name, table] : cluster.tables) {
        for (const region_descriptor& region : table->regions) {
            ++primaries[region.primary()];
            for (const replica& copy : copies_of(region)) {
                ++copies[copy.node];
            }
        }
    }
    json::array nodes;
    for (const node_id node : shown.nodes()) {
        json::object described{{"name", shown.name(node)},
                               {"state", state_of(shown, node)},
                               {"coordinator", cluster.coordinator == node},
                               {"primaries", primaries[node]},
                               {"copies", copies[node]}};
        if (const auto entry = cluster.nodes.find(node); entry != cluster.nodes.end()) {
            described["zone"] = printable(entry->second.zone);
            described["dashboard"] = entry->second.address(dashboard_port);
        }
        const auto told = shown.picture.nodes.find(node);
        if (told != shown.picture.nodes.end() && told->second.status) {
            add_status(described, told->second);
        }
        nodes.emplace_back(std::move(described));
    }
    return {{"time", raw(shown.gathered_at)}, {"nodes", std::move(nodes)}};
}

/// Every node sees every change, so each stretch of time needs one witness: this node since it
/// started, and before that the node that has run the longest.
json::object events_panel(const scene& shown, const arguments& /*asked*/) {
    // Their texts quote the keys of any table.
    if (!shown.caller.holds(rights_to_keys, {})) {
        return {{"events", json::array()}};
    }
    const node_picture* oldest = nullptr;
    const node_picture* own = nullptr;
    std::vector<json::object> entries;
    const auto add = [&entries](const event& added, const json::value& node) {
        entries.push_back(
            {{"time", raw(added.at)}, {"kind", added.kind}, {"text", added.text}, {"node", node}});
    };
    for (const auto& [id, node] : shown.picture.nodes) {
        own = id == shown.view.self ? &node : own;
        if (node.started != stamp{} && (oldest == nullptr || node.started < oldest->started)) {
            oldest = &node;
        }
        for (const event& warning : node.notices.warnings) {
            add(warning, json::value(shown.name(id)));
        }
    }
    if (own != nullptr && oldest != nullptr) {
        for (const event& change : oldest->notices.changes) {
            if (change.at < own->started) {
                add(change, nullptr);
            }
        }
        for (const event& change : own->notices.changes) {
            add(change, nullptr);
        }
    }
    return {{"events", latest(std::move(entries))}};
}

json::object slow_panel(const scene& shown, const arguments& /*asked*/) {
    std::vector<json::object> entries;
    for (const auto& [id, node] : shown.picture.nodes) {
        for (const slow_request& slow : node.notices.slow) {
            const auto table = attempt([&] { return table_name::parse(slow.table); });
            if (!shown.caller.holds(rights_to_keys,
                                    table.ok() ? scope::of(table.value()) : scope())) {
                continue;
            }
            entries.push_back(
                {{"time", raw(slow.ended)},
                 {"duration_ms", rounded(milliseconds(static_cast<double>(slow.microseconds)))},
                 {"operation", operation_names[raw(slow.kind)]},
                 {"operations", slow.operations},
                 {"table", slow.table},
                 {"region", raw(slow.region)},
                 {"row", printable(slow.row)},
                 {"node", shown.name(id)},
                 {"client", printable(slow.client)},
                 {"error", slow.failure.empty() ? json::value() : json::value(slow.failure)}});
        }
    }
    return {{"requests", latest(std::move(entries))}};
}

} // namespace troupe::telemetry
