// All that a region needs from outside: time, the log, other threads, and its share of the node.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "actors/region/contact_book.hpp"
#include "actors/runtime/event_loop.hpp"
#include "persistence/log/log_entry.hpp"
#include "persistence/memstore/arena.hpp"
#include "protocol/model/peer.hpp"
#include "protocol/model/request.hpp"

namespace troupe {

class segment_store;

/// What the regions of a node share. Thread-safe.
struct region_resources {
    segment_store& segments;
    request_limits limits;
    std::size_t flush_size = 0;     ///< Of one region's memstores, unless its table sets another.
    std::size_t memstore_limit = 0; ///< Of all memstores. Writes slow to a halt as it nears.
    std::size_t nonce_limit = 0;
    std::size_t history_limit = 0; ///< Of the entries kept for copies that lag.
    std::chrono::milliseconds scanner_lease{60'000};
    /// At once. Each holds a block of every segment that it reads, outside the cache's budget.
    int most_aggregates = 8;

    node_id self{};
    /// The leases that an earlier process of this node granted have run out by then.
    steady_time leads_from = steady_time::min();
    contact_book contacts;

    memory_meter memstore_bytes = 0;
    memory_meter history_bytes = 0;
    memory_meter nonce_bytes = 0;
    memory_meter scanner_bytes = 0;       ///< Roughly, of those that rest between pages.
    std::atomic<std::size_t> fetches = 0; ///< Of blocks, under way for gets and writes.
    std::atomic<int> transfers = 0;       ///< Regions whose segments are arriving from other nodes.
    std::atomic<int> aggregates = 0;
    std::atomic<int> waiting_aggregates = 0;
    std::atomic<std::uint64_t> last_scanner = 0;
    std::atomic<bool> compaction_enabled = true;
    std::atomic<bool> log_is_full = false;

    /// Above this the largest memstores are flushed early.
    std::size_t memstore_target() const {
        return memstore_limit / 2;
    }

    /// From 0, where writes run freely, to 1 or more, where they wait.
    double memstore_pressure() const {
        const double share = static_cast<double>(memstore_bytes.load(std::memory_order_relaxed)) /
                             static_cast<double>(memstore_limit);
        return std::max(0.0, (share - 0.75) * 4);
    }
};

/// Written by the region and read by anyone.
struct region_gauges {
    std::atomic<std::uint64_t> memstore_bytes = 0; ///< Not counting those being flushed.
    /// Counting them. It falls after `stored_bytes` has risen.
    std::atomic<std::uint64_t> unflushed_bytes = 0;
    std::atomic<std::uint64_t> stored_bytes = 0;
    std::atomic<std::uint64_t> segments = 0;
    std::atomic<std::uint64_t> reads = 0;
    std::atomic<std::uint64_t> writes = 0;
    std::atomic<bool> compacting = false;
    std::atomic<bool> serving = false;
    std::atomic<sequence> committed{};

    /// For the one writer, without the cost of an atomic addition.
    static void add(std::atomic<std::uint64_t>& gauge, std::uint64_t amount) {
        gauge.store(gauge.load(std::memory_order_relaxed) + amount, std::memory_order_relaxed);
    }
};

/// What the coordinator must hear of a copy.
struct copy_report {
    std::optional<in_sync_proposal> proposal;
    bool whole = true; ///< False while it is damaged or being copied.

    bool operator==(const copy_report&) const = default;
};

/// Each kind has its own threads, so that a long one never holds up a short one.
enum class work_kind : std::uint8_t { lookup, flush, compaction, copy };

/// Tasks and replies come back as later events of the region, or never if it has ended.
class region_environment {
public:
    virtual ~region_environment() = default;

    virtual stamp wall_clock() = 0;
    virtual std::chrono::steady_clock::time_point steady_clock() = 0;

    /// `region::logged` follows, with how many of the entries appended so far are durable.
    virtual void append_to_log(const log_entry& entry) = 0;

    /// With no delay, after other waiting work has had its turn.
    virtual void after(std::chrono::microseconds delay, task work) = 0;

    /// `reply` gets the `error` that the work throws, if any.
    virtual void run(work_kind kind, task work, callback<done> reply) = 0;

    /// To the region's copy on another node. It may be lost.
    virtual void send(node_id to, peer::region_message message) = 0;

    /// Whenever it has changed.
    virtual void report(copy_report state) = 0;

    virtual void memstores_are_large() = 0;
    virtual void stored_size_changed() = 0;
    virtual void warn(const std::string& warning) = 0;

    /// A write to the disk failed, so what it holds is unknown. The node must stop.
    virtual void halt(const error& cause) = 0;
};

} // namespace troupe
