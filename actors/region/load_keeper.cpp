#include "actors/region/load_keeper.hpp"

#include <utility>

#include <fmt/core.h>

#include "persistence/segment/segment_store.hpp"

namespace troupe {

namespace {

constexpr int ticks_kept_unnamed = 10;
constexpr int ticks_kept_for_laggards = 120;

} // namespace

struct load_keeper::arrivals {
    std::unique_ptr<incoming_segment> unfinished;
    loaded_segments finished;
    loaded_segments staged;
};

template <class Body>
void load_keeper::send(Body body) {
    const region_descriptor& region = store_.descriptor;
    environment_.send(region.primary(), {region.id, region.epoch, 0, std::move(body)});
}

void load_keeper::take(const peer::load_offer& offered) {
    result<load_outline> outline = attempt([&] { return load_outline::decode(offered.outline); });
    if (!outline.ok()) {
        return;
    }
    const load_id load = outline.value().load;
    if (const auto found = store_.loads.find(load); found != store_.loads.end()) {
        found->second.idle_ticks = 0;
        send(peer::load_taken{load});
    } else if (!fetch_ && load != failed_) {
        start(std::move(outline).value());
    }
}

void load_keeper::demand(load_outline outline, callback<done> reply) {
    if (!fetch_ || fetch_->outline.load != outline.load) {
        start(std::move(outline));
    }
    fetch_->demanded = std::move(reply);
}

void load_keeper::start(load_outline outline) {
    abandon();
    fetch_ = {std::move(outline), std::make_shared<arrivals>()};
}

/// It does one thing on the disk at a time, so that no edit of the manifest overtakes another.
void load_keeper::advance() {
    if (!idle()) {
        return;
    }
    if (may_unstage_ && !dropped_.empty()) {
        const load_id load = *dropped_.begin();
        run([&segments = store_.resources.segments, region = store_.descriptor.id,
             load] { unstage_load(segments, region, load); },
            [this, load](const result<done>& outcome) {
                may_unstage_ = outcome.ok();
                if (outcome.ok()) {
                    dropped_.erase(load);
                }
            });
    } else if (fetch_ && store_.loads.contains(fetch_->outline.load)) {
        send(peer::load_taken{fetch_->outline.load});
        end(done{});
    } else if (fetch_) {
        if (const auto wanted = fetch_->cursor.ask(fetch_->outline.load)) {
            send(*wanted);
        }
    }
}

void load_keeper::take(const peer::piece& arrived) {
    if (!fetch_ || !idle() || arrived.load != fetch_->outline.load ||
        !fetch_->cursor.expects(arrived) || arrived.segment >= fetch_->outline.families.size()) {
        return;
    }
    if (arrived.bytes.empty()) {
        end(error(error_code::data_damaged, "the primary lacks the load"));
        return;
    }
    const family_id family = fetch_->outline.families[arrived.segment];
    const bool ends_file = fetch_->cursor.pass(arrived);
    const bool ends_load = fetch_->cursor.segment() == fetch_->outline.families.size();

    in_use_ = fetch_->files;
    auto write = [=, &segments = store_.resources.segments, files = in_use_,
                  region = store_.descriptor.id, range = store_.descriptor.range,
                  settings = settings_of(*store_.view(), family)] {
        if (!files->unfinished) {
            files->unfinished = segments.receive(settings);
        }
        files->unfinished->append(arrived.bytes);
        if (ends_file) {
            files->finished.push_back({family, std::exchange(files->unfinished, {})->finish()});
        }
        if (ends_load) {
            loaded_segments all = std::exchange(files->finished, {});
            stage_load(segments, region, range, arrived.load, all);
            files->staged = std::move(all);
        }
    };
    run(std::move(write), [this, load = arrived.load](const result<done>& outcome) {
        const std::shared_ptr<arrivals> files = std::exchange(in_use_, {});
        if (!files->staged.empty()) {
            store_.loads[load].segments = std::exchange(files->staged, {});
            dropped_.erase(load);
        }
        if (!fetch_ || fetch_->files != files) {
            discard(files);
        } else if (!outcome.ok()) {
            environment_.warn(
                fmt::format("a load from another node failed: {}", outcome.error().what()));
            failed_ = load;
            end(outcome);
        }
    });
}

void load_keeper::end(const result<done>& outcome) {
    const callback<done> reply = std::move(fetch_->demanded);
    abandon();
    if (reply) {
        reply(outcome);
    }
}

void load_keeper::abandon() {
    if (fetch_ && fetch_->files != in_use_ &&
        (fetch_->files->unfinished || !fetch_->files->finished.empty())) {
        discard(fetch_->files);
    }
    fetch_.reset();
}

void load_keeper::discard(std::shared_ptr<arrivals> files) {
    run(
        [&segments = store_.resources.segments, files = std::move(files)] {
            files->unfinished.reset();
            discard_segments(segments, std::exchange(files->finished, {}));
        },
        [](const result<done>& /*discarded*/) {});
}

void load_keeper::run(task work, callback<done> reply) {
    ++on_disk_;
    environment_.run(work_kind::copy, std::move(work),
                     [this, reply = std::move(reply)](const result<done>& outcome) {
                         --on_disk_;
                         if (!outcome.ok() && outcome.error().code() == error_code::io_failed) {
                             environment_.halt(outcome.error());
                         }
                         reply(outcome);
                     });
}

void load_keeper::tick() {
    may_unstage_ = true;
    drop_idle_loads();
    if (fetch_) {
        fetch_->cursor.tick();
        if (fetch_->cursor.is_lost()) {
            abandon();
        }
    }
}

void load_keeper::drop_idle_loads() {
    for (auto next = store_.loads.begin(); next != store_.loads.end();) {
        auto& [load, staged] = *next;
        ++staged.idle_ticks;
        bool goes = false;
        if (staged.applied_at != sequence{}) {
            goes = staged.applied_at <= store_.flushed &&
                   (staged.applied_at <= store_.history.base().sequence ||
                    staged.idle_ticks >= ticks_kept_for_laggards);
        } else if (staged.idle_ticks >= ticks_kept_unnamed && !awaits_its_entry(load)) {
            dropped_.insert(load);
            goes = true;
        }
        next = goes ? store_.loads.erase(next) : std::next(next);
    }
}

/// Whether the history names the load in an entry that may yet be applied.
bool load_keeper::awaits_its_entry(load_id load) {
    bool named = false;
    store_.history.visit(store_.applied, store_.history.last().sequence,
                         [&](const log_entry& entry) {
                             named |= entry.kind == log_entry_kind::ingest &&
                                      load_outline::decode(entry.body).load == load;
                         });
    return named;
}

} // namespace troupe
