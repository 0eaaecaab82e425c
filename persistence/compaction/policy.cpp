#include "persistence/compaction/policy.hpp"

#include <algorithm>
#include <span>

#include "persistence/cell_run.hpp"
#include "persistence/read/delete_tracker.hpp"

namespace troupe {

namespace {

constexpr std::uint64_t always_worth_merging = 1 << 20;

/// Guesses it from the number of markers. Those of the oldest segment mask nothing that is stored.
bool much_is_deleted(const family_view& family, bool quiet) {
    cell_counts total;
    std::uint64_t bytes = 0;
    for (const segment_slice& slice : family.segments) {
        const cell_counts& counts = slice.source->index().counts;
        if (total.rows != 0) {
            total.family_markers += counts.family_markers;
            total.column_markers += counts.column_markers;
        }
        total.rows += counts.rows;
        total.cells += counts.cells;
        bytes += slice.stored_bytes();
    }
    const auto share = [](std::uint64_t part, std::uint64_t whole) {
        return static_cast<double>(part) / static_cast<double>(whole);
    };
    const double deleted =
        share(total.family_markers, total.rows) + share(total.column_markers, total.cells);
    return deleted >= (quiet ? 0.2 : 0.3) && deleted >= share(always_worth_merging, bytes);
}

/// How many of the bytes of `newer` lie in rows that `older` has too, by a sample of its blocks.
std::uint64_t bytes_written_over(const segment& older, const segment_slice& newer) {
    constexpr std::uint64_t samples = 16;
    const auto [first, end] = newer.blocks();
    std::uint64_t shared = 0;
    for (std::uint64_t sample = 0; sample < samples && first != end; ++sample) {
        const std::string& row =
            newer.source->index().blocks[first + ((end - first) * sample / samples)].first_row;
        shared += older.locate(row, hash_row(row)) ? 1U : 0U;
    }
    return newer.stored_bytes() * shared / samples;
}

/// The oldest segment before `first` of which half may have been replaced, or else `first`.
std::size_t oldest_written_over(std::span<const segment_slice> segments, std::size_t first) {
    for (std::size_t at = 0; at < first; ++at) {
        std::uint64_t over = 0;
        for (const segment_slice& newer : segments.subspan(at + 1)) {
            over += bytes_written_over(*segments[at].source, newer);
        }
        if (over * 2 >= segments[at].stored_bytes()) {
            return at;
        }
    }
    return first;
}

} // namespace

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

    if (settings.keep_deleted_cells == keep_deleted::no && much_is_deleted(family, quiet)) {
        return compaction_choice{0, "much has been deleted"};
    }

    // The oldest segment that the newer ones together match in size, and all of those.
    const std::size_t fewest = std::max(settings.fewest_to_compact, quiet ? 2U : 10U);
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
        return compaction_choice{oldest_written_over(segments, first),
                                 "segments of like size have gathered"};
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
    // A marker before every put masks nothing. Among copies a purge also covers what is unflushed,
    // whose stamps are not known here.
    const bool all_known = !replicated || std::ranges::all_of(family.memstores, &memstore::empty);
    stamp earliest_put = all_known ? latest_stamp : stamp{0};
    for (const segment_slice& slice : family.segments) {
        earliest_put = std::min(earliest_put, slice.source->index().earliest_put);
    }
    return settings.keep_deleted_cells == keep_deleted::yes
               ? earliest_put
               : std::max(earliest_put, oldest_unexpired(settings, now));
}

} // namespace troupe
