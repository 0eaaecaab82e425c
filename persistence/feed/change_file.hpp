// Changes in a segment: each row is a run of them, under the sequence of its last. A reference to
// such a segment gives the range of the table's rows that count, not of the segment's own.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "persistence/segment/segment_writer.hpp"

namespace troupe {

/// The manifest lists a region's changes under this family, which no catalog gives out.
inline constexpr family_id feed_family{std::uint64_t{1} << 63};

inline constexpr family_settings feed_file_settings{
    .compression = compression::lz4, .bloom_filter = false, .cache_blocks = false};

/// Packed changes in order. It holds all of a write or none.
struct change_run {
    std::string_view changes;
    sequence last{};
    stamp latest{};
};

void append_run(segment_writer& file, const change_run& run);

sequence last_change(const segment& file);

/// Gives `take` each run that ends after that sequence, until it returns false. Blocks on the disk,
/// and throws as `segment::read_block` does.
void read_runs(const segment& file, sequence after,
               const std::function<bool(const change_run&)>& take);

} // namespace troupe
