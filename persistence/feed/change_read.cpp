#include "persistence/feed/change_read.hpp"

#include <algorithm>

namespace troupe {

change_read::change_read(const change_store& store, const tasks::read_changes& asked,
                         sequence limit)
    : page{asked.from}, since_(asked.since), until_(std::min(asked.until, limit)),
      room_(static_cast<std::int64_t>(
          std::clamp<std::uint64_t>(asked.max_bytes, 1, tasks::read_changes::largest_page))) {
    if (report_loss(store.marks)) {
        return;
    }
    choose_file(store);
    if (!file_) {
        // A reader at rest keeps its place, whatever other entries the log takes.
        read_memory(store, asked.until <= limit ? asked.until : std::min(limit, store.newest()));
        page.caught_up &= asked.until > limit && page.reached.rows == asked.from.rows;
    }
}

bool change_read::report_loss(const feed_marks& marks) {
    if (marks.dropped_until < since_) {
        return false;
    }
    for (const feed_place& lost : marks.dropped.within(page.reached.rows)) {
        if (lost.through <= page.reached.through) {
            continue;
        }
        if (lost.rows.start != page.reached.rows.start) {
            page.reached.rows.end = lost.rows.start;
            return false;
        }
        page.reached = lost;
        page.changes =
            pack_notice(change_kind::missed, lost.rows, lost.through, marks.dropped_until);
        return true;
    }
    return false;
}

/// Before a merge the rows had separate histories, so the page keeps to rows that share one.
void change_read::choose_file(const change_store& store) {
    key_range& rows = page.reached.rows;
    for (const segment_slice& file : store.files) {
        if (last_change(*file.source) <= page.reached.through ||
            file.source->index().latest < since_ || file.range.intersection(rows).empty()) {
            continue;
        }
        if (file.range.start > rows.start) {
            rows.end = file.range.start;
        } else {
            rows = rows.intersection(file.range);
            file_ = file_ ? file_ : file.source;
        }
    }
}

void change_read::read_memory(const change_store& store, sequence limit) {
    const auto& chunks = store.chunks();
    auto next = std::ranges::partition_point(
        chunks, [this](const auto& chunk) { return chunk->last <= page.reached.through; });
    while (next != chunks.end() && take((*next)->run())) {
        ++next;
    }
    page.caught_up = room_ > 0 || page.reached.through >= limit;
    if (page.caught_up) {
        page.reached.through = std::max(page.reached.through, limit);
    }
}

void change_read::read_disk() {
    read_runs(*file_, page.reached.through, [this](const change_run& run) { return take(run); });
    if (room_ > 0) {
        page.reached.through =
            std::max(page.reached.through, std::min(until_, last_change(*file_)));
    }
}

bool change_read::take(const change_run& run) {
    if (run.latest < since_) {
        return run.last < until_;
    }
    const sequence after = page.reached.through;
    for (checked_reader in(run.changes); !in.rest().empty();) {
        const std::string_view rest = in.rest();
        const change next = change::read(in);
        if (next.sequence <= after) {
            continue;
        }
        if (next.sequence > until_ || (room_ <= 0 && next.sequence != page.reached.through)) {
            return false;
        }
        const std::string_view packed = rest.substr(0, rest.size() - in.rest().size());
        if (next.time >= since_ && next.touches(page.reached.rows)) {
            page.changes += packed;
        }
        // What is passed over counts too, which bounds the work.
        room_ -= std::ssize(packed);
        page.reached.through = next.sequence;
    }
    return room_ > 0;
}

} // namespace troupe
