#include "actors/region/region.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "persistence/segment/segment_store.hpp"

namespace troupe {

using namespace std::chrono_literals;

region::region(std::shared_ptr<region_store> store, region_environment& environment)
    : store_(std::move(store)), environment_(environment), batches_(*store_, environment),
      scans_(*store_, environment), feed_(*store_, environment), flusher_(*store_, environment),
      compactor_(*store_, environment, flusher_, [this] { return can_serve(false); }),
      fetcher_(*store_, environment) {}

region::~region() {
    stop_warming_.request_stop();
}

bool region::may_use_any_copy(const batch_request& request) {
    return request.reach == reach::local_copy &&
           std::ranges::all_of(request.operations, [](const operation& each) {
               return std::holds_alternative<get>(each);
           });
}

bool region::can_serve(bool any_copy) {
    return phase_ == phase::open && serves_ && !lacks_segments_ &&
           (any_copy ? !store_->incomplete && !fetcher_.is_clearing()
                     : primary_ && holds_.empty() && primary_->may_serve());
}

/// Nothing if the request can be served, now or after a wait.
std::optional<error> region::refusal(bool any_copy) const {
    if (phase_ == phase::closed || !serves_) {
        return not_serving("has closed");
    }
    if (!any_copy && !store_->is_primary()) {
        return not_serving("has its primary on another node");
    }
    if (lacks_segments_) {
        return store_->note_failure(*store_->damage);
    }
    if (store_->incomplete) {
        return not_serving("is being copied to this node");
    }
    return std::nullopt;
}

std::optional<error> region::unready() const {
    return not_serving(holds_.empty() ? "is waiting for its other copies" : "is being changed");
}

error region::not_serving(std::string_view why) const {
    return {error_code::region_not_serving, fmt::format("{} {}", store_->name(), why)};
}

void region::assign(region_duty duty, callback<done> reply) {
    const bool new_epoch = duty.descriptor.epoch != store_->descriptor.epoch;
    const bool new_revision = duty.descriptor.revision != store_->descriptor.revision;
    if (new_epoch && store_->in_cluster()) {
        step_back(not_serving("has a new primary"));
        primary_.reset();
        stop_following();
    }
    std::erase_if(holds_, [&](change_id change) {
        return new_epoch || std::ranges::count(duty.changes, change) == 0;
    });
    store_->descriptor = std::move(duty.descriptor);
    store_->gauges->serving = false;
    serves_ = duty.serves;
    of_snapshot_ = duty.of_snapshot;
    if (!store_->is_primary()) {
        earlier_.primaries.insert(store_->descriptor.primary());
    }
    earlier_.catalog_version = duty.catalog_version;
    if (duty.schema != store_->view()->schema && store_->set_schema(std::move(duty.schema))) {
        flusher_.start_afresh();
    }
    if (primary_ && new_revision) {
        primary_->follow_descriptor();
    }
    if (!serves_) {
        stop_serving();
    }
    if (phase_ == phase::unassigned) {
        open_segments(std::move(reply));
    } else {
        reply(done{});
    }
}

/// If one is damaged the copy still opens, and takes part in replication.
void region::open_segments(callback<done> reply) {
    segment_store& segments = store_->resources.segments;
    const auto held = segments.records().find(store_->descriptor.id);
    phase_ = held && !held->references.empty() ? phase::opening : phase::open;
    if (phase_ == phase::open) {
        reply(done{});
        return;
    }
    const auto slices = std::make_shared<std::map<family_id, std::vector<segment_slice>>>();
    const auto staged = std::make_shared<std::map<load_id, loaded_segments>>();
    const auto open_all = [&segments, held, slices, staged, view = store_->view()] {
        for (const segment_reference& reference : held->references) {
            if (reference.staged_for != load_id{}) {
                (*staged)[reference.staged_for].push_back(
                    {reference.family,
                     segments.open(reference.segment, settings_of(*view, reference.family))});
                continue;
            }
            auto& of_family = (*slices)[reference.family];
            if (const family_view* family = view->find(reference.family)) {
                of_family.push_back({segments.open(reference.segment, family->family->settings),
                                     reference.range, reference.loaded_at});
            } else if (reference.family == feed_family) {
                of_family.push_back(
                    {segments.open(reference.segment, feed_file_settings), reference.range});
            }
        }
    };
    const auto opened = [this, slices, staged,
                         reply = std::move(reply)](const result<done>& outcome) {
        if (outcome.ok()) {
            store_->change_view([&](family_view& family) {
                family.segments = std::move((*slices)[family.family->id]);
                slices->erase(family.family->id);
            });
            for (auto& [id, load] : store_->loads) {
                load.segments = std::move((*staged)[id]);
                if (load.applied_at != sequence{}) {
                    store_->show(load);
                }
            }
            store_->feed.files = std::move((*slices)[feed_family]);
            slices->erase(feed_family);
            if (!slices->empty()) {
                flusher_.start_afresh();
            }
            warm_cache();
            environment_.stored_size_changed();
        } else {
            lacks_segments_ = true;
            store_->damage = outcome.error();
        }
        is_opening_ = false;
        phase_ = phase_ == phase::opening ? phase::open : phase_;
        reply(done{});
    };
    is_opening_ = true;
    environment_.run(work_kind::lookup, open_all, opened);
}

void region::warm_cache() {
    if (!serves_ || !store_->is_primary() || phase_ == phase::closed) {
        return;
    }
    std::vector<segment_slice> slices;
    for (const bool cached : {true, false}) {
        for (const family_view& family : store_->view()->families) {
            const family_settings& settings = family.family->settings;
            if (settings.cache_blocks == cached) {
                slices.insert(cached && settings.in_memory ? slices.begin() : slices.end(),
                              family.segments.rbegin(), family.segments.rend());
            }
        }
    }
    const auto warm = [slices = std::move(slices), stop = stop_warming_.get_token()] {
        for (const segment_slice& slice : slices) {
            segment_store::warm(slice, stop);
        }
    };
    environment_.run(work_kind::compaction, warm, [](const result<done>& /*warmed*/) {});
}

/// A copy that lacks data does not lead, whatever the catalog says.
void region::take_role() {
    if (!store_->is_primary()) {
        backup_.emplace(*store_, environment_, fetcher_, loads_);
    } else if (!store_->incomplete && !fetcher_.is_clearing()) {
        primary_.emplace(*store_, environment_, flusher_, earlier_, of_snapshot_);
        if (!earlier_.primaries.empty()) {
            warm_cache();
        }
    }
}

/// What has not committed stays in the history, to be applied if it does.
void region::step_back(const error& reason) {
    feed_.abandon(reason);
    batches_.abandon(reason);
    ingests_.abandon(reason);
    if (store_->roll_back()) {
        flusher_.start_afresh();
        if (primary_) {
            primary_->await_history();
        }
    }
}

void region::stop_following() {
    backup_.reset();
    fetcher_.abandon();
    loads_.abandon();
}

/// Ends the requests that could otherwise go on for long.
void region::stop_serving() {
    const error reason = not_serving("has closed");
    scans_.abandon(reason);
    feed_.abandon(reason);
    ingests_.abandon(reason);
}

void region::receive(node_id from, const peer::region_message& message) {
    if (phase_ == phase::opening) {
        calls_.add([this] { return phase_ != phase::opening; },
                   [this, from, message](bool in_time) {
                       if (in_time) {
                           receive(from, message);
                       }
                   });
        return;
    }
    if (message.epoch != store_->descriptor.epoch) {
        return;
    }
    const auto* wanted = std::get_if<peer::fetch>(&message.body);
    if (const auto* taken = std::get_if<peer::load_taken>(&message.body)) {
        ingests_.take(from, *taken);
    } else if (primary_ && wanted != nullptr && wanted->load != load_id{}) {
        ingests_.serve(from, *wanted);
    } else if (primary_) {
        primary_->receive(from, message);
    } else if (backup_ && from == store_->descriptor.primary()) {
        backup_->receive(message);
    }
}

void region::contacts_changed() {
    if (primary_) {
        primary_->probe();
    }
}

void region::logged(std::uint64_t count) {
    store_->history.note_logged(count);
}

void region::close(callback<done> reply) {
    phase_ = phase::closed;
    closing_ = std::move(reply);
    const error reason = not_serving("has closed");
    stop_warming_.request_stop();
    stop_serving();
    compactor_.abandon(reason);
    stop_following();
    if (store_->in_cluster()) {
        batches_.abandon(reason);
        primary_.reset();
    }
}

void region::tick() {
    constexpr int ticks_until_quiet = 4;
    const bool written = std::exchange(applied_at_tick_, store_->applied) != store_->applied;
    quiet_ticks_ = written ? 0 : std::min(quiet_ticks_ + 1, ticks_until_quiet);
    const bool quiet = quiet_ticks_ == ticks_until_quiet;

    // Or a wall clock that was set back would have it remember every write since.
    store_->clock.tick(environment_.wall_clock(), environment_.steady_clock());
    scans_.tick();
    feed_.tick();
    store_->nonces.expire(environment_.wall_clock());
    store_->gauges->serving = can_serve(false);
    requests_.tick();
    calls_.tick();
    if (phase_ != phase::open) {
        return;
    }
    flusher_.tick(quiet);
    if (!store_->incomplete && !fetcher_.is_active()) {
        flusher_.trim_feed();
    }
    fetcher_.tick();
    ingests_.tick();
    loads_.tick();
    if (primary_) {
        primary_->tick();
        if (primary_->is_stalled()) {
            step_back(not_serving("cannot reach its other copies"));
        }
        if (!holds_.empty()) {
            primary_->probe();
        }
    } else if (backup_) {
        backup_->tick();
    }
    consider_compaction(quiet && flusher_.idle());
}

void region::consider_compaction(bool quiet) {
    if (serves_ && !lacks_segments_ && !store_->incomplete && !fetcher_.is_active()) {
        compactor_.consider(quiet);
    }
}

void region::advance() {
    if (phase_ == phase::open && !primary_ && !backup_) [[unlikely]] {
        take_role();
    }
    if (ingests_.has_loads() && can_serve(false)) [[unlikely]] {
        ingests_.log_staged(primary_->awaited_backups());
    }
    // Waiting work may need the latest commits, and may write what must then be sent.
    for (bool waiting = !requests_.empty() || !calls_.empty();; waiting = false) {
        if (primary_) {
            primary_->advance();
        } else if (backup_) {
            backup_->advance();
        }
        batches_.advance();
        if (ingests_.has_loads()) [[unlikely]] {
            ingests_.advance();
        }
        if (!waiting) {
            break;
        }
        requests_.advance();
        calls_.advance();
    }
    feed_.advance();
    if (phase_ == phase::closed || fetcher_.is_clearing()) [[unlikely]] {
        const error reason = not_serving("is giving up its data");
        scans_.abandon(reason);
        compactor_.abandon(reason);
        flusher_.abandon(reason);
        if (!primary_) {
            batches_.abandon(reason);
        }
        compactor_.advance();
    } else if (phase_ == phase::open) {
        if (store_->dead_rows.outweighs(*store_->gauges)) [[unlikely]] {
            consider_compaction(false);
        }
        compactor_.advance();
        flusher_.advance();
        loads_.advance();
    }
    if (closing_ || fetcher_.is_active()) [[unlikely]] {
        const bool still = batches_.idle() && scans_.idle() && feed_.idle() && flusher_.idle() &&
                           compactor_.idle() && ingests_.idle() && loads_.idle();
        fetcher_.advance(still);
        if (closing_ && still && fetcher_.idle() && !is_opening_ && disk_answers_ == 0) {
            store_->start_anew();
            std::exchange(closing_, {})(done{});
        }
    }
    // Nothing announces that a lease has been renewed, or has run out.
    if ((holds_.empty() ? !requests_.empty() : !calls_.empty()) &&
        !std::exchange(is_polling_, true)) [[unlikely]] {
        environment_.after(2ms, [this] { is_polling_ = false; });
    }
    publish_state();
}

void region::publish_state() {
    store_->gauges->committed.store(store_->committed, std::memory_order_relaxed);
    if (!store_->gauges->serving.load(std::memory_order_relaxed) && can_serve(false)) {
        store_->gauges->serving = true;
    }
    lacks_segments_ &= store_->damage.has_value();
    const std::optional<in_sync_proposal> none;
    const auto& proposal = primary_ ? primary_->proposal() : none;
    if (reported_.whole != store_->whole() || reported_.proposal != proposal) [[unlikely]] {
        if (store_->damage && reported_.whole) {
            environment_.warn(store_->damage->what());
        }
        reported_ = {proposal, store_->whole()};
        environment_.report(reported_);
    }
}

} // namespace troupe
