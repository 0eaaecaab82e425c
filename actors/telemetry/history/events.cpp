#include "actors/telemetry/history/events.hpp"

#include <array>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "protocol/native/codec.hpp"

namespace troupe::telemetry {

namespace {

class comparison {
public:
    comparison(const cluster_view& before, const cluster_view& after, stamp at)
        : before_(before), after_(after), old_(*before.catalog), new_(*after.catalog), at_(at) {}

    std::vector<event> events() && {
        compare_nodes();
        if (&old_ != &new_) {
            compare_tables();
        }
        return std::move(events_);
    }

private:
    template <class... Arguments>
    void add(const char* kind, fmt::format_string<Arguments...> text, Arguments&&... arguments) {
        events_.push_back({at_, kind, fmt::format(text, std::forward<Arguments>(arguments)...)});
    }

    std::string name(node_id node) const {
        return node_name(new_.nodes.contains(node) ? new_ : old_, node);
    }

    bool restarted(node_id node) const {
        return old_.nodes.contains(node) && new_.nodes.contains(node) &&
               old_.nodes.at(node).started != new_.nodes.at(node).started;
    }

    void compare_nodes() {
        for (const auto& [id, node] : new_.nodes) {
            if (const auto known = old_.nodes.find(id); known == old_.nodes.end()) {
                add("node", "{} joined the cluster", name(id));
            } else {
                compare_node(id, known->second, node);
            }
        }
        for (const auto& [id, node] : old_.nodes) {
            if (!new_.nodes.contains(id)) {
                add("node", "{} was removed", name(id));
            }
        }
        if (old_.coordinator != new_.coordinator) {
            add("coordinator", "{} became the coordinator", name(new_.coordinator));
        }
    }

    void compare_node(node_id id, const node_entry& was, const node_entry& is) {
        if (restarted(id)) {
            add("node", "{} restarted", name(id));
        }
        if (after_.silent.contains(id) && !before_.silent.contains(id)) {
            add("down", "{} stopped answering", name(id));
        } else if (before_.silent.contains(id) && !after_.silent.contains(id)) {
            add("up", "{} answers again", name(id));
        }
        if (was.state != is.state) {
            constexpr std::array states = {"takes copies again", "is draining", "lost its data"};
            add("node", "{} {}", name(id), states.at(raw(is.state)));
        }
    }

    void compare_tables() {
        for (const auto& [name, table] : new_.tables) {
            const auto known = old_.tables.find(name);
            if (known == old_.tables.end()) {
                add("table", "Table {} was created", name.text());
            } else if (known->second->schema->id != table->schema->id) {
                add("table", "The contents of table {} were replaced", name.text());
            } else if (known->second != table) {
                compare_table(name.text(), *known->second, *table);
            }
        }
        for (const auto& [name, table] : old_.tables) {
            if (!new_.tables.contains(name)) {
                add("table", "Table {} was dropped", name.text());
            }
        }
    }

    void compare_table(const std::string& table, const table_entry& was, const table_entry& is) {
        if (was.enabled != is.enabled) {
            add("table", "Table {} was {}", table, is.enabled ? "enabled" : "disabled");
        }
        std::map<std::tuple<bool, node_id, node_id>, std::vector<region_id>> handed_over;
        for (const region_descriptor& region : is.regions) {
            const region_descriptor& former = was.region_holding(region.range.start);
            if (former.range.start != region.range.start) {
                add("split", "Region {} of {} split at {}", raw(former.id), table,
                    quote(region.range.start));
            } else if (former.id == region.id && former.primary() != region.primary()) {
                handed_over[{failed(former.primary(), region), former.primary(), region.primary()}]
                    .push_back(region.id);
            }
        }
        for (const region_descriptor& former : was.regions) {
            const region_descriptor& region = is.region_holding(former.range.start);
            if (former.range.start != region.range.start) {
                add("merge", "The regions of {} that met at {} merged into region {}", table,
                    quote(former.range.start), raw(region.id));
            }
        }
        for (const auto& [fate, regions] : handed_over) {
            const auto [failover, from, to] = fate;
            add(failover ? "failover" : "move", "{} of {} {} from {} to {}",
                regions.size() == 1 ? fmt::format("Region {}", raw(regions.front()))
                                    : fmt::format("{} regions", regions.size()),
                table, failover ? "failed over" : "moved", name(from), name(to));
        }
    }

    /// After a hand-over the old primary is alive, and in sync for as long as it is listed.
    bool failed(node_id old_primary, const region_descriptor& region) const {
        const replica* copy = region.replica_on(old_primary);
        return after_.silent.contains(old_primary) || before_.silent.contains(old_primary) ||
               restarted(old_primary) || (copy != nullptr && !copy->in_sync);
    }

    const cluster_view& before_;
    const cluster_view& after_;
    const catalog& old_;
    const catalog& new_;
    stamp at_;
    std::vector<event> events_;
};

} // namespace

std::string node_name(const catalog& cluster, node_id node) {
    const auto found = cluster.nodes.find(node);
    return found != cluster.nodes.end() ? found->second.address(native::default_port)
                                        : fmt::format("node {:x}", raw(node));
}

std::vector<event> events_between(const cluster_view& before, const cluster_view& after, stamp at) {
    return comparison(before, after, at).events();
}

} // namespace troupe::telemetry
