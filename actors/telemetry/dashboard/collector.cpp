#include "actors/telemetry/dashboard/collector.hpp"

#include <ctime>
#include <utility>

#include "actors/runtime/loop_meter.hpp"
#include "persistence/segment/block_lookups.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe::telemetry {

using namespace std::chrono_literals;

collector::collector(node_probe& node, event_loop& loop, std::chrono::microseconds slow_threshold,
                     collector_outlets outlets)
    : node_(node), loop_(loop), slow_threshold_(slow_threshold), outlets_(std::move(outlets)) {}

void collector::start() {
    // Recovery is not load.
    node_.loops().meter(loop_) = {};
    block_lookups = {};
    calibrate();
    repeat(1s, &collector::gather);
    if (loop_.index() == 0) {
        repeat(250ms, &collector::look);
    }
}

void collector::repeat(std::chrono::milliseconds period, void (collector::*work)()) {
    loop_.after(time_until_next(period), [weak = weak_from_this(), period, work] {
        if (const auto self = weak.lock()) {
            std::invoke(work, *self);
            self->repeat(period, work);
        }
    });
}

void collector::calibrate() {
    microseconds_per_cycle_ = pace_.microseconds_per_cycle();
    node_.recorder(loop_).calibrate(microseconds_per_cycle_, slow_threshold_);
    node_.loops().meter(loop_).stall_threshold = static_cast<std::int64_t>(
        std::chrono::duration<double, std::micro>(stall_threshold).count() /
        microseconds_per_cycle_);
}

void collector::gather() {
    const loop_meter meter = std::exchange(node_.loops().meter(loop_), {});
    const lookup_counts lookups = std::exchange(block_lookups, {});
    calibrate();
    const auto microseconds = [this](std::int64_t cycles) {
        return static_cast<std::uint64_t>(static_cast<double>(cycles) * microseconds_per_cycle_);
    };

    harvest gathered{node_.recorder(loop_).take()};
    measures& measured = gathered.measured;
    measured[measure::loop_time] = microseconds(meter.busy) / node_.loops().size();
    measured[measure::longest_turn] = microseconds(meter.longest_turn);
    measured[measure::stalls] = meter.stalls;
    measured[measure::mailbox_depth] = meter.deepest_queue;
    measured[measure::cache_hits] = lookups.hits;
    measured[measure::cache_misses] = lookups.misses;
    if (loop_.index() == 0) {
        read_node(gathered);
        // The keys may be those of a region that is new.
        look();
    }
    outlets_.gathered(std::move(gathered));
}

void collector::read_node(harvest& gathered) {
    storage_reading storage = node_.read_storage();
    measures& measured = gathered.measured;
    measured[measure::memory_budget] = storage.memory_budget;
    measured[measure::memory_used] = storage.memory_used;
    measured[measure::unflushed_bytes] = storage.unflushed_bytes;
    measured[measure::compaction_backlog] = storage.compaction_backlog;
    gathered.syncs = std::move(storage.syncs);

    static_assert(CLOCKS_PER_SEC == 1'000'000);
    const auto used = static_cast<std::uint64_t>(std::clock());
    measured[measure::processor_time] = used - std::exchange(processor_time_, used);
}

void collector::look() {
    outlets_.viewed(view_from(node_));
}

cluster_view view_from(node_probe& node) {
    const service& first = node.service_of(node.loops().loop(0));
    cluster_view view{first.catalog(), first.self()};
    view.reaches_zookeeper = node.reaches_zookeeper();
    for (const auto& [id, entry] : view.catalog->nodes) {
        if (id != view.self && !node.in_touch(id)) {
            view.silent.insert(id);
        }
    }
    return view;
}

std::chrono::milliseconds time_until_next(std::chrono::milliseconds period,
                                          std::chrono::milliseconds offset) {
    return period - ((std::chrono::milliseconds(raw(wall_clock())) - offset) % period);
}

} // namespace troupe::telemetry
