// A load's segments reach every copy before the log entry that makes them the region's. Meanwhile
// they are staged: the manifest keeps them, and no read sees them.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "persistence/segment/segment.hpp"

namespace troupe {

class segment_store;

/// The body of an ingest entry.
struct load_outline {
    load_id load{};
    std::vector<family_id> families; ///< Of each segment.

    std::string encode() const;

    /// Throws `error` (invalid_argument) if the bytes are malformed.
    static load_outline decode(std::string_view bytes);
};

struct loaded_segment {
    family_id family{};
    std::shared_ptr<const segment> source;
};

using loaded_segments = std::vector<loaded_segment>;

struct staged_load {
    loaded_segments segments; ///< As in its outline. Empty until the region has opened them.
    sequence applied_at{};    ///< Zero unless its entry is applied.
    int idle_ticks = 0;       ///< Since anyone had a use for it.
};

using staged_loads = std::map<load_id, staged_load>;

// These block on the disk.

/// Durable on return. If it throws, the segments are removed.
void stage_load(segment_store& store, region_id region, const key_range& range, load_id load,
                const loaded_segments& segments);

void unstage_load(segment_store& store, region_id region, load_id load);

/// Removes segments that were never staged.
void discard_segments(segment_store& store, const loaded_segments& segments);

/// For the flush that covers the load's entry: its segments become the newest of the holding.
void adopt_load(holding& held, load_id load, sequence applied_at);

} // namespace troupe
