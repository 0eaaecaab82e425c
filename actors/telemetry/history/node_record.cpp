#include "actors/telemetry/history/node_record.hpp"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_map.h>

namespace troupe::telemetry {

namespace {

constexpr std::size_t longest_text = 500;

template <class Item>
void keep_latest(std::deque<Item>& items, Item added, std::size_t most) {
    items.push_back(std::move(added));
    if (items.size() > most) {
        items.pop_front();
    }
}

using region_tables = absl::flat_hash_map<region_id, const table_schema*>;

/// Fills in the tables that are still unknown. Returns whether all are known.
bool find_tables(const catalog& cluster, region_tables& wanted) {
    auto missing = std::ranges::count(wanted, nullptr, &region_tables::value_type::second);
    for (auto table = cluster.tables.begin(); table != cluster.tables.end() && missing > 0;
         ++table) {
        for (const region_descriptor& region : table->second->regions) {
            const auto found = wanted.find(region.id);
            if (found != wanted.end() && found->second == nullptr) {
                found->second = table->second->schema.get();
                --missing;
            }
        }
    }
    return missing == 0;
}

} // namespace

node_record::node_record(cluster_view view, stamp started)
    : view_(std::move(view)), former_catalog_(view_.catalog), started_(started),
      open_start_(spans[0].step_at(started)) {}

void node_record::observe(cluster_view view, stamp now) {
    for (event& change : events_between(view_, view, now)) {
        keep_latest(notices_.changes, std::move(change), most_events);
    }
    if (view.catalog != view_.catalog) {
        former_catalog_ = view_.catalog;
    }
    view_ = std::move(view);
}

void node_record::add(harvest gathered) {
    for (const operation_tally& tally : gathered.requests.operations) {
        gathered.measured[measure::operations] += tally.latency.count();
    }
    gathered.measured[measure::slow_requests] = gathered.requests.slow;
    gathered.measured[measure::syncs] = gathered.syncs.count();
    for (running_totals* sums : {&open_, &totals_}) {
        merge(sums->operations, gathered.requests.operations);
        sums->measured.merge(gathered.measured);
        sums->syncs.merge(gathered.syncs);
    }
    keep_samples(gathered.requests);
}

/// Each key and each slow request gets its table.
void node_record::keep_samples(recorded_requests& requests) {
    region_tables tables;
    for (const key_sample& sample : requests.keys.keys) {
        tables.try_emplace(sample.region, nullptr);
    }
    for (const slow_request& slow : requests.slowest) {
        tables.try_emplace(slow.region, nullptr);
    }
    if (!find_tables(*view_.catalog, tables)) {
        find_tables(*former_catalog_, tables);
    }

    const std::uint64_t weight = requests.keys.weight;
    for (key_sample& sample : requests.keys.keys) {
        if (const table_schema* table = tables[sample.region]) {
            open_keys_.push_back({table->id, std::move(sample.key), sample.is_write ? 0 : weight,
                                  sample.is_write ? weight : 0});
        }
    }
    for (slow_request& slow : requests.slowest) {
        if (const table_schema* table = tables[slow.region]) {
            slow.table = table->name.text();
        }
        slow.failure = slow.failure.substr(0, longest_text);
        keep_latest(notices_.slow, std::move(slow), most_slow_requests);
    }
}

void node_record::warn(event warning) {
    warning.text = warning.text.substr(0, longest_text);
    keep_latest(notices_.warnings, std::move(warning), most_events);
}

void node_record::advance(stamp now) {
    if (const stamp start = spans[0].step_at(now); start != open_start_) {
        close_step();
        open_start_ = start;
        history_.trim(now);
    }
}

void node_record::close_step() {
    running_totals sums = std::exchange(open_, {});
    sums.measured[measure::sync_p99] =
        static_cast<std::uint64_t>(sums.syncs.quantile(0.99).value_or(0));
    recent_ = sums.measured;
    const step closed{std::move(sums.operations),
                      key_profile(std::exchange(open_keys_, {})),
                      {{view_.self, sums.measured}}};
    for (std::size_t index = 0; index < spans.size(); ++index) {
        history_.series[index][spans[index].step_at(open_start_)].merge(closed);
    }
}

report node_record::answer(const question& asked) const {
    report told{.started = started_, .notices = notices_, .peers = peers};
    for (std::size_t index = 0; index < spans.size(); ++index) {
        const step_series& steps = history_.series[index];
        const stamp open = told.next[index] = spans[index].step_at(open_start_);
        told.steps.series[index].insert(steps.lower_bound(std::min(asked[index], open)),
                                        steps.lower_bound(open));
    }
    return told;
}

} // namespace troupe::telemetry
