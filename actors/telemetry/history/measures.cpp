#include "actors/telemetry/history/measures.hpp"

#include <algorithm>

namespace troupe::telemetry {

void measures::merge(const measures& other) {
    using enum measure;
    for (const measure count : {operations, slow_requests, processor_time, loop_time, stalls,
                                cache_hits, cache_misses, syncs}) {
        (*this)[count] += other[count];
    }
    for (const measure level : {longest_turn, mailbox_depth, sync_p99, unflushed_bytes,
                                compaction_backlog, memory_used, memory_budget}) {
        (*this)[level] = std::max((*this)[level], other[level]);
    }
}

} // namespace troupe::telemetry
