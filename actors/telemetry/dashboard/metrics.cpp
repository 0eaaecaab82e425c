#include "actors/telemetry/dashboard/metrics.hpp"

#include <fstream>
#include <limits>

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include "actors/telemetry/history/health.hpp"
#include "protocol/model/feed_peer.hpp"
#include "protocol/model/version.hpp"

namespace troupe::telemetry {

namespace {

using prometheus::MetricType;
using labels = std::vector<prometheus::ClientMetric::Label>;

constexpr double microsecond = 1e-6;

class exposition {
public:
    void start(std::string name, MetricType type, std::string help) {
        families_.push_back({std::move(name), std::move(help), type});
    }

    void add(std::uint64_t value, double unit = 1, labels named = {}) {
        prometheus::ClientMetric& metric = families_.back().metric.emplace_back();
        metric.label = std::move(named);
        metric.counter.value = metric.gauge.value = static_cast<double>(value) * unit;
    }

    /// The bounds double from 32 µs to 17 s.
    void add(const histogram& durations, labels named = {}) {
        prometheus::ClientMetric& metric = families_.back().metric.emplace_back();
        metric.label = std::move(named);
        metric.histogram.sample_count = durations.count();
        metric.histogram.sample_sum = static_cast<double>(durations.sum) * microsecond;
        for (std::uint64_t bound = 32; bound <= 1 << 24; bound *= 2) {
            metric.histogram.bucket.push_back(
                {durations.count_below(bound), static_cast<double>(bound) / 1e6});
        }
        metric.histogram.bucket.push_back(
            {durations.count(), std::numeric_limits<double>::infinity()});
    }

    void counter(std::string name, std::string help, std::uint64_t value, double unit = 1) {
        start(std::move(name), MetricType::Counter, std::move(help));
        add(value, unit);
    }

    void gauge(std::string name, std::string help, std::uint64_t value, double unit = 1) {
        start(std::move(name), MetricType::Gauge, std::move(help));
        add(value, unit);
    }

    std::string text() const {
        return prometheus::TextSerializer().Serialize(families_);
    }

private:
    std::vector<prometheus::MetricFamily> families_;
};

void add_requests(exposition& to, const node_record::running_totals& totals) {
    to.start("troupe_operation_duration_seconds", MetricType::Histogram,
             "Operations that clients sent to this node, by the time until their batch's reply.");
    for (std::size_t kind = 0; kind < operation_names.size(); ++kind) {
        to.add(totals.operations[kind].latency,
               {{"operation", std::string(operation_names[kind])}});
    }
    to.start("troupe_operation_errors_total", MetricType::Counter, "Operations that failed.");
    for (std::size_t kind = 0; kind < operation_names.size(); ++kind) {
        for (std::size_t cause = 0; cause < cause_names.size(); ++cause) {
            to.add(totals.operations[kind].failures[cause], 1,
                   {{"operation", std::string(operation_names[kind])},
                    {"cause", std::string(cause_names[cause])}});
        }
    }
    to.counter("troupe_slow_requests_total", "Requests that took slow_request_ms or longer.",
               totals.measured[measure::slow_requests]);
}

void add_pressure(exposition& to, const node_record& record) {
    const measures& total = record.totals().measured;
    const measures& recent = record.recent();
    to.start("troupe_log_sync_duration_seconds", MetricType::Histogram,
             "Writes of the commit log, each with its sync.");
    to.add(record.totals().syncs);
    to.gauge("troupe_unflushed_bytes", "The size of the memstores.",
             recent[measure::unflushed_bytes]);
    to.gauge("troupe_compaction_backlog", "Compactions that run or wait for a thread.",
             recent[measure::compaction_backlog]);
    to.counter("troupe_block_cache_hits_total", "Blocks that requests found in memory.",
               total[measure::cache_hits]);
    to.counter("troupe_block_cache_misses_total", "Blocks that requests had to wait for.",
               total[measure::cache_misses]);
    to.gauge("troupe_memory_used_bytes", "Memstores, blocks, indexes and nonces.",
             recent[measure::memory_used]);
    to.gauge("troupe_memory_budget_bytes", "The memory setting.", total[measure::memory_budget]);
    to.gauge("troupe_mailbox_depth", "The most messages that have lately waited on one loop.",
             recent[measure::mailbox_depth]);
    to.counter("troupe_loop_stalls_total", "Turns that held an event loop for over 50 ms.",
               total[measure::stalls]);
    to.counter("troupe_loop_busy_seconds_total", "The mean time that the event loops have worked.",
               total[measure::loop_time], microsecond);
}

/// From the catalog and the heartbeats alone, so that a scrape asks no other node anything.
void add_cluster(exposition& to, const cluster_view& view) {
    const cluster_picture nothing;
    const health_counts counts = health_judge(view, nothing).of_all();
    to.gauge("troupe_cluster_nodes", "The nodes of the cluster.", members(view).size());
    to.gauge("troupe_cluster_dead_nodes", "Nodes that do not answer this one.", view.silent.size());
    to.gauge("troupe_cluster_tables", "The tables of the cluster.", view.catalog->tables.size());
    to.gauge("troupe_cluster_regions", "The regions of all tables.", counts.regions);
    to.gauge("troupe_cluster_unavailable_regions",
             "Regions that are unassigned or whose primary does not answer this node.",
             counts.unavailable);
    to.gauge("troupe_cluster_under_replicated_regions",
             "Regions with fewer live copies in sync than they should have.",
             counts.under_replicated);
    to.gauge("troupe_zookeeper_unreachable", "One if this node cannot read the catalog there.",
             view.reaches_zookeeper ? 0 : 1);
    to.gauge("troupe_coordinator", "One if this node is the coordinator.",
             view.catalog->coordinator == view.self ? 1 : 0);
}

void add_peers(exposition& to, const node_record& record) {
    const auto for_each = [&](std::string name, MetricType type, std::string help, double unit,
                              const auto& read) {
        to.start(std::move(name), type, std::move(help));
        for (const peer_progress& peer : record.peers) {
            to.add(read(peer), unit, {{"peer", peer.name}});
        }
    };
    if (record.peers.empty()) {
        return;
    }
    const auto& listed = record.view().catalog->peers;
    for_each("troupe_peer_lag_seconds", MetricType::Gauge,
             "The age of the oldest change that this node has yet to send the peer.", 1e-3,
             [](const peer_progress& peer) { return peer.lag.count(); });
    for_each("troupe_peer_changes_total", MetricType::Counter,
             "Changes that this node has sent the peer.", 1,
             [](const peer_progress& peer) { return peer.sent; });
    for_each("troupe_peer_missed_tables", MetricType::Gauge,
             "Tables with changes that the peer will never be sent.", 1,
             [&](const peer_progress& peer) {
                 const auto found = listed.find(peer.name);
                 return found != listed.end() ? found->second->missed.size() : 0;
             });
}

void add_process(exposition& to, const node_record& record) {
    to.start("troupe_build_info", MetricType::Gauge, "One, labelled with the version.");
    to.add(1, 1, {{"version", std::string(version)}});
    to.gauge("process_start_time_seconds", "When the node began to serve.",
             raw(record.started()) / 1000);
    to.counter("process_cpu_seconds_total", "Processor time, user and system.",
               record.totals().measured[measure::processor_time], microsecond);
    std::uint64_t mapped_pages = 0;
    std::uint64_t resident_pages = 0;
    std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
    to.gauge("process_resident_memory_bytes", "Resident memory.", resident_pages, ::getpagesize());
}

} // namespace

std::string prometheus_text(const node_record& record) {
    exposition all;
    add_requests(all, record.totals());
    add_pressure(all, record);
    add_cluster(all, record.view());
    add_peers(all, record);
    add_process(all, record);
    return all.text();
}

} // namespace troupe::telemetry
