// Merges memstores or segments into a new segment: the work of both a flush and a compaction.
#pragma once

#include <stop_token>

#include "persistence/read/store_view.hpp"
#include "persistence/segment/segment_writer.hpp"

namespace troupe {

/// Blocks on the disk. `purge` is as for `retention`. False if it was stopped.
bool rewrite(const family_view& inputs, stamp now, bool purge, segment_writer& output,
             const std::stop_token& stop = {});

} // namespace troupe
