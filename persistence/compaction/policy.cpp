#include "persistence/compaction/policy.hpp"

#include <algorithm>

#include "persistence/read/delete_tracker.hpp"

namespace troupe {

std::optional<compaction_choice> choose_compaction(const family_view& family, stamp now,
                                                   bool quiet) {
    const std::vector<segment_slice>& segments = family.segments;
    constexpr std::size_t most_purges = 4;
    if (family.purges.size() > most_purges) {
        return compaction_choice{0, "other copies have purged their markers"};
    }
    if (segments.empty()) {
        return std::nullopt;
    }
    const family_settings& settings = family.family->settings;
    if (quiet && std::ranges::any_of(segments, &segment_slice::is_partial)) {
        return compaction_choice{0, "a segment is shared with another region"};
    }
    if (quiet && settings.min_versions == 0 &&
        segments.front().source->index().latest < oldest_unexpired(settings, now)) {
        return compaction_choice{0, "the oldest segment has expired"};
    }

    // The oldest segment that the newer ones together match in size, and all of those.
    const std::size_t fewest = std::max(settings.fewest_to_compact, quiet ? 2U : 10U);
    constexpr std::uint64_t always_worth_merging = 1 << 20;
    std::size_t first = segments.size();
    std::uint64_t newer = 0;
    for (std::size_t at = segments.size(); at-- > 0;) {
        const std::uint64_t size = segments[at].stored_bytes();
        if (size <= std::max(quiet ? newer * 2 : newer / 3, always_worth_merging)) {
            first = at;
        }
        newer += size;
    }
    if (segments.size() - first >= fewest) {
        return compaction_choice{first, "segments of like size have gathered"};
    }
    if (segments.size() >= most_segments * 3 / 4) {
        return compaction_choice{segments.size() / 2, "there are many segments"};
    }
    return std::nullopt;
}

stamp purge_horizon(const family_view& family, stamp now, bool replicated) {
    const family_settings& settings = family.family->settings;
    if (settings.keep_deleted_cells == keep_deleted::no) {
        return latest_stamp;
    }
    // A marker before every put masks nothing, but other copies may hold puts that this one lacks.
    stamp earliest_put = replicated ? stamp{0} : latest_stamp;
    for (const segment_slice& slice : family.segments) {
        earliest_put = std::min(earliest_put, slice.source->index().earliest_put);
    }
    return settings.keep_deleted_cells == keep_deleted::yes
               ? earliest_put
               : std::max(earliest_put, oldest_unexpired(settings, now));
}

} // namespace troupe
