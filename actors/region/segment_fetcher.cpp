#include "actors/region/segment_fetcher.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "actors/region/holding_edit.hpp"
#include "persistence/segment/segment_store.hpp"

namespace troupe {

namespace {

constexpr int most_transfers = 4;

/// The segments flushed here meanwhile are newer, so the copied one goes before them.
void refer_to(segment_store& segments, region_id region,
              const std::shared_ptr<const segment>& copied, const peer::offered_segment& offered,
              std::size_t place) {
    edit_holding(segments, region, {copied}, [&](holding& next) {
        const auto newer = std::ranges::find_if(next.references, [&](const auto& reference) {
            return reference.family == offered.family && place-- == 0;
        });
        next.references.insert(newer,
                               {copied->id(), offered.family, offered.range, offered.loaded_at});
    });
}

/// Null for a family that has been dropped.
const family_settings* file_settings(const region_store& store, family_id id) {
    if (id == feed_family) {
        return &feed_file_settings;
    }
    const family_view* family = store.view()->find(id);
    return family != nullptr ? &family->family->settings : nullptr;
}

} // namespace

void segment_fetcher::start(peer::offer offered, std::uint64_t round, task cleared) {
    abandon();
    copy_ = {std::move(offered), round, std::move(cleared)};
}

void segment_fetcher::abandon() {
    if (!copy_) {
        return;
    }
    store_.resources.transfers -= copy_->has_turn ? 1 : 0;
    if (copy_->file) {
        // Removing the unfinished file blocks.
        environment_.run(work_kind::copy, [file = std::move(copy_->file)] {}, [](const auto&) {});
    }
    copy_.reset();
    waits_.cut();
}

/// If the work succeeds, `always` brings the store into line with it, even if the copy has been
/// abandoned meanwhile.
void segment_fetcher::run(task work, task always, task then) {
    on_disk_ = true;
    auto go_on = waits_.guard(
        [this, then = std::move(then)](bool succeeded) { succeeded ? then() : abandon(); });
    environment_.run(
        work_kind::copy, std::move(work),
        [this, always = std::move(always), go_on](const result<done>& outcome) mutable {
            on_disk_ = is_wiping_ = false;
            if (outcome.ok()) {
                always();
            } else if (outcome.error().code() == error_code::io_failed) {
                environment_.halt(outcome.error());
            } else {
                environment_.warn(
                    fmt::format("a copy from another node failed: {}", outcome.error().what()));
            }
            go_on(outcome.ok());
        });
}

void segment_fetcher::advance(bool store_is_still) {
    if (!copy_ || on_disk_) {
        return;
    }
    if (copy_->cleared) {
        if (store_is_still) {
            wipe();
        }
        return;
    }
    const auto& segments = copy_->offered.segments;
    piece_cursor& cursor = copy_->cursor;
    while (cursor.segment() < segments.size() &&
           file_settings(store_, segments[cursor.segment()].family) == nullptr) {
        cursor.next_segment();
    }
    if (cursor.segment() < segments.size()) {
        ask();
    } else if (copy_->has_entries) {
        finish();
    }
}

void segment_fetcher::wipe() {
    is_wiping_ = true;
    const peer::offer& offered = copy_->offered;
    holding fresh{.flushed = offered.flushed.sequence,
                  .epoch = offered.flushed.epoch,
                  .clock = offered.clock,
                  .nonces = offered.nonces,
                  .incomplete = true,
                  .feed_marks = offered.feed_marks};
    run(
        [&segments = store_.resources.segments, region = store_.descriptor.id, fresh,
         purges = offered.purges]() mutable {
            fresh.purges = decode_purges(purges);
            segments.commit({}, [&] { return manifest_edit{{region, fresh}}; });
        },
        [this] { store_.start_anew(); }, [this] { std::exchange(copy_->cleared, {})(); });
}

void segment_fetcher::ask() {
    if (!copy_->has_turn && store_.resources.transfers < most_transfers) {
        ++store_.resources.transfers;
        copy_->has_turn = true;
    }
    if (const auto wanted = copy_->has_turn ? copy_->cursor.ask() : std::nullopt) {
        const region_descriptor& region = store_.descriptor;
        environment_.send(region.primary(), {region.id, region.epoch, copy_->round, *wanted});
    }
}

void segment_fetcher::take(std::uint64_t round, const peer::piece& arrived) {
    if (!copy_ || on_disk_ || !copy_->has_turn || round != copy_->round ||
        !copy_->cursor.expects(arrived) || arrived.segment >= copy_->offered.segments.size()) {
        return;
    }
    const peer::offered_segment offered = copy_->offered.segments[arrived.segment];
    const family_settings* family = file_settings(store_, offered.family);
    if (family == nullptr) {
        return;
    }
    if (arrived.offset == 0) {
        copy_->file = std::make_shared<std::unique_ptr<incoming_segment>>();
    }
    const bool is_last = copy_->cursor.pass(arrived);
    const std::size_t place = is_last ? copy_->arrived[offered.family]++ : 0;

    const auto copied = std::make_shared<std::shared_ptr<const segment>>();
    const auto write = [=, &segments = store_.resources.segments, file = copy_->file,
                        region = store_.descriptor.id, settings = *family, bytes = arrived.bytes] {
        if (!*file) {
            *file = segments.receive(settings);
        }
        (*file)->append(bytes);
        if (is_last) {
            *copied = (*file)->finish();
            refer_to(segments, region, *copied, offered, place);
        }
    };
    const auto install = [this, copied, offered, place] {
        if (*copied && offered.family == feed_family) {
            store_.feed.files.insert(store_.feed.files.begin() + place, {*copied, offered.range});
        } else if (*copied) {
            store_.change_view([&](family_view& each) {
                if (each.family->id == offered.family) {
                    each.segments.insert(each.segments.begin() + place,
                                         {*copied, offered.range, offered.loaded_at});
                }
            });
        }
    };
    run(write, install, [] {});
}

void segment_fetcher::must_reach(sequence committed) {
    if (copy_ && !copy_->target) {
        copy_->target = committed;
    }
}

void segment_fetcher::has_reached(sequence durable) {
    if (copy_ && copy_->target && durable >= *copy_->target) {
        copy_->has_entries = true;
    }
}

void segment_fetcher::finish() {
    const auto mark_whole = [&segments = store_.resources.segments, region = store_.descriptor.id] {
        edit_holding(segments, region, {}, [](holding& next) { next.incomplete = false; });
    };
    run(mark_whole, [this] { store_.incomplete = false; }, [this] { abandon(); });
}

void segment_fetcher::tick() {
    if (!copy_) {
        return;
    }
    copy_->cursor.tick();
    if (copy_->cursor.is_lost()) {
        abandon();
    }
}

} // namespace troupe
