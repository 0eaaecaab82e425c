// Which segments of a family to merge, and when. It reads no file.
#pragma once

#include <cstddef>
#include <optional>

#include "persistence/read/store_view.hpp"

namespace troupe {

/// A compaction takes the segments from `first` to the newest, so that it sees every write between
/// any two that it sees.
struct compaction_choice {
    std::size_t first = 0;
    const char* reason = "";
};

/// While a region is being written to, merging waits for more segments, so that each cell is
/// rewritten fewer times. Once it is `quiet`, reads come first.
std::optional<compaction_choice> choose_compaction(const family_view& family, stamp now,
                                                   bool quiet);

/// The stamp under which a compaction of all the family's segments is to drop its markers.
stamp purge_horizon(const family_view& family, stamp now, bool replicated);

/// Writes are slowed while a family has more.
inline constexpr std::size_t most_segments = 32;

} // namespace troupe
