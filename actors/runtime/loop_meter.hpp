// How hard an event loop has worked. Used on that loop alone, and counted in `read_cycles`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace troupe {

struct loop_meter {
    /// A longer turn is a stall.
    std::int64_t stall_threshold = std::numeric_limits<std::int64_t>::max();

    std::int64_t busy = 0;
    std::int64_t longest_turn = 0;
    std::uint64_t stalls = 0;
    /// The most messages and tasks that have waited at once. Actors' messages wait in the loop's
    /// queue and not in CAF's mailboxes.
    std::size_t deepest_queue = 0;

    void count_turn(std::int64_t length) {
        busy += length;
        longest_turn = std::max(longest_turn, length);
        stalls += length > stall_threshold ? 1 : 0;
    }
};

} // namespace troupe
