// How a snapshot's region shows its segments to a backup.
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "actors/region/region.hpp"
#include "persistence/segment/segment_listing.hpp"

namespace troupe {

namespace {

error not_a_snapshot(const region_store& store) {
    return {error_code::invalid_argument,
            fmt::format("{} shows no segments; take a snapshot and ask its region", store.name())};
}

/// Null if the listing has no such place.
std::shared_ptr<const segment> segment_at(const store_view& view, std::size_t place) {
    for (const family_view& family : view.families) {
        if (place < family.segments.size()) {
            return family.segments[place].source;
        }
        place -= family.segments.size();
    }
    return nullptr;
}

segment_listing listing_of(const store_view& view) {
    segment_listing listing;
    for (const family_view& family : view.families) {
        listing.purges.insert(listing.purges.end(), family.purges.begin(), family.purges.end());
        for (const segment_slice& slice : family.segments) {
            const readable_file& file = slice.source->file();
            listing.segments.push_back({{fingerprint_of(file), file.size()},
                                        family.family->id,
                                        slice.range,
                                        slice.loaded_at});
        }
    }
    return listing;
}

} // namespace

/// On the threads for bulk work, so that no read of a row waits behind it.
void region::answer_from_disk(std::function<std::string()> work, callback<std::string> reply) {
    const auto bytes = std::make_shared<std::string>();
    ++disk_answers_;
    environment_.run(
        work_kind::copy, [bytes, work = std::move(work)] { *bytes = work(); },
        [this, bytes, reply = std::move(reply)](const result<done>& outcome) {
            --disk_answers_;
            reply(outcome.ok() ? result(std::move(*bytes)) : outcome.error());
        });
}

void region::perform(const tasks::list_segments& /*task*/, callback<std::string> reply) {
    if (!of_snapshot_) {
        reply(not_a_snapshot(*store_));
        return;
    }
    answer_from_disk([view = store_->view()] { return listing_of(*view).encode(); },
                     std::move(reply));
}

void region::perform(const tasks::read_segment& task, callback<std::string> reply) {
    if (!of_snapshot_) {
        reply(not_a_snapshot(*store_));
        return;
    }
    const auto read = [task, source = segment_at(*store_->view(), task.place),
                       changed = not_serving("has other segments than were listed")] {
        if (!source || fingerprint_of(source->file()) != task.fingerprint) {
            throw error(changed);
        }
        const std::uint64_t size = source->file().size();
        if (task.size > tasks::read_segment::max_size ||
            task.size > size - std::min(task.offset, size)) {
            throw error(error_code::invalid_argument,
                        "a piece of a segment must lie within it, and have 4 MiB at most");
        }
        std::string bytes(task.size, '\0');
        source->file().read(task.offset, bytes);
        return bytes;
    };
    answer_from_disk(read, std::move(reply));
}

} // namespace troupe
