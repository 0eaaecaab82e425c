#include "actors/region/feed_path.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include <fmt/core.h>

#include "persistence/feed/change_read.hpp"

namespace troupe {

/// A write that skips the wait for the disk could yet be lost, and its sequence used again.
sequence feed_path::limit() const {
    return std::max(store_.flushed, std::min(store_.committed, store_.history.durable()));
}

void feed_path::check(const feed_place& place) const {
    if (place.rows.empty() || store_.descriptor.range.intersection(place.rows) != place.rows) {
        throw error(error_code::wrong_region,
                    fmt::format("the rows from {} to {} are not all in {}", quote(place.rows.start),
                                quote(place.rows.end), store_.name()));
    }
    if (place.through > store_.committed) {
        throw error(error_code::invalid_argument,
                    fmt::format("the position lies beyond the changes of {}; it belongs to another "
                                "table or cluster",
                                store_.name()));
    }
}

void feed_path::read(const tasks::read_changes& asked, callback<change_page> reply) {
    auto begun = attempt([&] {
        check(asked.from);
        return change_read(store_.feed, asked, limit());
    });
    if (!begun.ok()) {
        reply(begun.error());
    } else if (begun.value().needs_disk()) {
        ++reading_;
        const auto running = std::make_shared<change_read>(std::move(begun).value());
        environment_.run(
            work_kind::lookup, [running] { running->read_disk(); },
            [this, running, reply = std::move(reply)](const result<done>& outcome) {
                --reading_;
                outcome.ok() ? reply(std::move(running->page))
                             : reply(store_.note_failure(outcome.error()));
            });
    } else if (asked.waits && begun.value().page.reached == asked.from) {
        waiting_.push_back({asked, std::move(reply)});
    } else {
        reply(std::move(begun.value().page));
    }
}

void feed_path::wake() {
    if (std::exchange(limit_seen_, limit()) == limit()) {
        return;
    }
    const sequence newest = std::min(limit(), store_.feed.newest());
    for (waiting_read& each : std::exchange(waiting_, {})) {
        if (each.asked.from.through < newest) {
            each.asked.waits = false;
            read(each.asked, std::move(each.reply));
        } else {
            waiting_.push_back(std::move(each));
        }
    }
}

void feed_path::tick() {
    constexpr int patience = 4;
    for (waiting_read& each : std::exchange(waiting_, {})) {
        if (++each.ticks < patience) {
            waiting_.push_back(std::move(each));
        } else {
            each.reply(change_page{.reached = each.asked.from, .caught_up = true});
        }
    }
}

void feed_path::abandon(const error& reason) {
    for (const waiting_read& each : std::exchange(waiting_, {})) {
        each.reply(reason);
    }
}

std::vector<feed_place> feed_path::mark(const tasks::mark_changes& asked) {
    if (!asked.places.empty()) {
        store_.check_log_has_room();
        feed_marks added;
        for (const feed_place& place : asked.places) {
            check(place);
            added.peers[asked.peer].set(place);
        }
        const std::string body = added.encode();
        log_entry entry = store_.next_entry(log_entry_kind::feed_mark);
        entry.body = body;
        store_.write(entry, environment_);
    }
    const auto& peers = store_.feed.marks.peers;
    const auto found = peers.find(asked.peer);
    return found == peers.end() ? std::vector<feed_place>()
                                : found->second.within(store_.descriptor.range);
}

} // namespace troupe
