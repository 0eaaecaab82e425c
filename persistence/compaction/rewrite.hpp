// Merges memstores or segments into a new segment: the work of both a flush and a compaction.
#pragma once

#include <stop_token>

#include "persistence/compaction/retention.hpp"
#include "persistence/read/store_view.hpp"
#include "persistence/segment/segment_writer.hpp"

namespace troupe {

/// Blocks on the disk. False if it was stopped.
bool rewrite(const family_view& inputs, const retention_terms& terms, segment_writer& output,
             const std::stop_token& stop = {});

} // namespace troupe
