// The panels that are charts over time.
#include <algorithm>
#include <initializer_list>

#include "actors/telemetry/panels/panel.hpp"

namespace troupe::telemetry {

namespace {

using reading = std::optional<double>;

template <class Choose>
json::object describe_operation(const window& shown, const Choose& tally_of) {
    const auto rate = [&shown](std::uint64_t count) {
        return rounded(static_cast<double>(count) / shown.reach.step_seconds());
    };
    const auto quantile = [&](double share) {
        return shown.series([&](const step& each) {
            return rounded(milliseconds(tally_of(each).latency.quantile(share)));
        });
    };
    return {{"per_second",
             shown.series([&](const step& each) { return rate(tally_of(each).latency.count()); })},
            {"errors_per_second",
             shown.series([&](const step& each) { return rate(tally_of(each).failed()); })},
            {"p50_ms", quantile(0.5)},
            {"p99_ms", quantile(0.99)},
            {"p999_ms", quantile(0.999)}};
}

operation_tally all_operations(const step& each) {
    operation_tally all;
    for (const operation_tally& tally : each.operations) {
        all.merge(tally);
    }
    return all;
}

struct node_series {
    std::string_view name;
    reading (*read)(const measures&, double seconds);
};

template <measure Which, int Divisor = 1>
reading level(const measures& measured, double /*seconds*/) {
    return static_cast<double>(measured[Which]) / Divisor;
}

template <measure Which, int Divisor = 1>
reading per_second(const measures& measured, double seconds) {
    return static_cast<double>(measured[Which]) / Divisor / seconds;
}

reading sync_latency(const measures& measured, double seconds) {
    return measured[measure::syncs] > 0 ? level<measure::sync_p99, 1000>(measured, seconds)
                                        : std::nullopt;
}

reading cache_hit_ratio(const measures& measured, double /*seconds*/) {
    const auto hits = static_cast<double>(measured[measure::cache_hits]);
    const double lookups = hits + static_cast<double>(measured[measure::cache_misses]);
    return lookups > 0 ? reading(hits / lookups) : std::nullopt;
}

json::object by_node(const scene& shown, const arguments& asked,
                     std::initializer_list<node_series> wanted) {
    const window time = shown.window_of(asked.range());
    json::array nodes;
    for (const node_id node : shown.nodes()) {
        json::object described{{"name", shown.name(node)}};
        for (const node_series& series : wanted) {
            described[series.name] = time.series([&](const step& each) {
                const auto found = each.nodes.find(node);
                return rounded(found != each.nodes.end()
                                   ? series.read(found->second, time.reach.step_seconds())
                                   : std::nullopt);
            });
        }
        nodes.emplace_back(std::move(described));
    }
    json::object panel = time.describe();
    panel["nodes"] = std::move(nodes);
    return panel;
}

} // namespace

json::object operations_panel(const scene& shown, const arguments& asked) {
    const window time = shown.window_of(asked.range());
    json::object operations;
    for (std::size_t kind = 0; kind < operation_names.size(); ++kind) {
        if (std::ranges::any_of(time.steps, [kind](const step* each) {
                return each != nullptr && !each->operations[kind].latency.buckets.empty();
            })) {
            operations[operation_names[kind]] = describe_operation(
                time, [kind](const step& each) -> auto& { return each.operations[kind]; });
        }
    }
    json::object causes;
    for (std::size_t cause = 0; cause < cause_names.size(); ++cause) {
        causes[cause_names[cause]] = time.series([&](const step& each) {
            return rounded(static_cast<double>(all_operations(each).failures[cause]) /
                           time.reach.step_seconds());
        });
    }
    json::object panel = time.describe();
    panel["errors_by_cause"] = std::move(causes);
    panel["all"] = describe_operation(time, all_operations);
    panel["operations"] = std::move(operations);
    return panel;
}

json::object storage_panel(const scene& shown, const arguments& asked) {
    return by_node(shown, asked,
                   {{"sync_p99_ms", sync_latency},
                    {"syncs_per_second", per_second<measure::syncs>},
                    {"unflushed_bytes", level<measure::unflushed_bytes>},
                    {"compaction_backlog", level<measure::compaction_backlog>},
                    {"cache_hit_ratio", cache_hit_ratio},
                    {"memory_bytes", level<measure::memory_used>}});
}

json::object actors_panel(const scene& shown, const arguments& asked) {
    return by_node(shown, asked,
                   {{"mailbox_depth", level<measure::mailbox_depth>},
                    {"stalls", level<measure::stalls>},
                    {"longest_turn_ms", level<measure::longest_turn, 1000>},
                    {"busy_ratio", per_second<measure::loop_time, 1'000'000>},
                    {"processor_cores", per_second<measure::processor_time, 1'000'000>},
                    {"operations_per_second", per_second<measure::operations>}});
}

} // namespace troupe::telemetry
