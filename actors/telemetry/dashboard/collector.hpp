// Takes what one of the node's loops has recorded, on each whole second of the wall clock.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "actors/runtime/cycle_clock.hpp"
#include "actors/telemetry/history/node_record.hpp"
#include "actors/telemetry/node_probe.hpp"

namespace troupe::telemetry {

/// A turn that holds a loop for longer is a stall.
inline constexpr std::chrono::milliseconds stall_threshold{50};

/// The first loop's collector also reads the storage, and looks at the cluster four times a second.
struct collector_outlets {
    std::function<void(harvest)> gathered;
    std::function<void(cluster_view)> viewed;
};

/// Started and destroyed on its loop, where the outlets are called.
class collector : public std::enable_shared_from_this<collector> {
public:
    collector(node_probe& node, event_loop& loop, std::chrono::microseconds slow_threshold,
              collector_outlets outlets);

    void start();

private:
    void repeat(std::chrono::milliseconds period, void (collector::*work)());
    void calibrate();
    void gather();
    void read_node(harvest& gathered);
    void look();

    node_probe& node_;
    event_loop& loop_;
    std::chrono::microseconds slow_threshold_;
    collector_outlets outlets_;
    cycle_pace pace_;
    double microseconds_per_cycle_ = 0;
    std::uint64_t processor_time_ = 0;
};

/// On the first loop.
cluster_view view_from(node_probe& node);

/// Until the wall clock next shows a multiple of `period`, plus `offset`.
std::chrono::milliseconds time_until_next(std::chrono::milliseconds period,
                                          std::chrono::milliseconds offset = {});

} // namespace troupe::telemetry
