// How often reads have found their blocks in the cache.
#pragma once

#include <cstdint>

namespace troupe {

struct lookup_counts {
    std::uint64_t hits = 0;
    std::uint64_t misses = 0;
};

/// Each thread counts its own, so that counting shares no cache line. The event loops' counts are
/// those of requests, without flushes and compactions.
inline constinit thread_local lookup_counts block_lookups;

} // namespace troupe
