// The numbers that describe a node during a stretch of time.
#pragma once

#include <array>
#include <cstdint>

#include "protocol/model/ids.hpp"

namespace troupe::telemetry {

/// The positions travel between nodes, so new ones go last. Times are in microseconds.
enum class measure : std::uint8_t {
    operations,
    slow_requests,
    processor_time,
    loop_time, ///< The mean of the loops' busy times.
    stalls,
    longest_turn,
    mailbox_depth,
    cache_hits,
    cache_misses,
    syncs,
    sync_p99,
    unflushed_bytes,
    compaction_backlog,
    memory_used,
    memory_budget,
};

struct measures {
    std::array<std::uint64_t, raw(measure::memory_budget) + 1> values{};

    std::uint64_t& operator[](measure which) {
        return values[raw(which)];
    }

    std::uint64_t operator[](measure which) const {
        return values[raw(which)];
    }

    /// Counts are added, and of levels the higher is kept.
    void merge(const measures& other);
};

} // namespace troupe::telemetry
