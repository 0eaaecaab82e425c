#include "actors/region/compactor.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "persistence/compaction/policy.hpp"
#include "persistence/compaction/rewrite.hpp"
#include "persistence/segment/segment_store.hpp"

namespace troupe {

namespace {

struct compaction {
    std::shared_ptr<const table_schema> schema;
    family_view inputs;
    region_descriptor region;
    retention_terms terms;

    bool committed = false;
    std::shared_ptr<const segment> output; ///< Null if no cell was kept.

    /// Runs on another thread.
    void run(segment_store& segments, const std::stop_token& stop) {
        const auto writer = segments.create(inputs.family->settings, false);
        if (!rewrite(inputs, terms, *writer, stop)) {
            return;
        }
        output = writer->finish();
        if (inputs.segments.empty()) {
            committed = true;
            return;
        }
        segments.commit(output ? std::vector{output} : std::vector<decltype(output)>(), [&] {
            holding next = *segments.records().find(region.id);
            committed = replace_inputs(
                next.references,
                [this](const segment_reference& reference) {
                    return reference.family == inputs.family->id &&
                           is_input(reference.segment, reference.range);
                },
                [this] {
                    return segment_reference{output->id(), inputs.family->id, region.range};
                });
            if (terms.complete_through) {
                next.last_major_compaction = terms.now;
            }
            forget_purges(next.purges);
            return committed ? manifest_edit{{region.id, std::move(next)}} : manifest_edit();
        });
    }

    /// Those whose markers it has dropped.
    void forget_purges(purge_list& purges) const {
        std::erase_if(purges, [this](const purge_mark& purge) {
            return terms.complete_through && purge.through <= *terms.complete_through &&
                   std::ranges::count(inputs.purges, purge) > 0;
        });
    }

    bool is_input(segment_id id, const key_range& range) const {
        return std::ranges::any_of(inputs.segments, [&](const segment_slice& slice) {
            return slice.source->id() == id && slice.range == range;
        });
    }

    /// The output takes the place of the inputs, which keeps the list in order of age. False if
    /// they have gone, with their family.
    template <class List, class Matches, class Make>
    bool replace_inputs(List& list, Matches matches, Make make_output) const {
        const auto place = std::ranges::find_if(list, matches) - list.begin();
        if (std::erase_if(list, matches) == 0) {
            return false;
        }
        if (output) {
            list.insert(list.begin() + place, make_output());
        }
        return true;
    }

    void install(family_view& family) const {
        if (family.family->id == inputs.family->id) {
            replace_inputs(
                family.segments,
                [this](const segment_slice& slice) {
                    return is_input(slice.source->id(), slice.range);
                },
                [this] { return segment_slice{output, region.range}; });
            forget_purges(family.purges);
        }
    }
};

} // namespace

void compactor::compact(bool major, std::optional<family_id> family, callback<done> reply) {
    request added{major, {}, std::move(reply)};
    for (const family_schema& each : store_.schema().families) {
        if (family.value_or(each.id) == each.id) {
            added.families.push_back(each.id);
        }
    }
    requests_.push_back(std::move(added));
    serve_requests();
}

void compactor::serve_requests() {
    while (!running_ && !requests_.empty()) {
        request& first = requests_.front();
        if (first.families.empty()) {
            first.reply(done{});
            requests_.pop_front();
            continue;
        }
        const family_id id = first.families.back();
        first.families.pop_back();
        const store_view_ptr view = store_.view();
        for (const family_view& family : view->families) {
            if (family.family->id != id || (family.segments.empty() && family.purges.empty())) {
                continue;
            }
            const auto choice = first.major
                                    ? compaction_choice{}
                                    : choose_compaction(family, environment_.wall_clock(), true);
            if (choice) {
                start(family, choice->first, [this](const result<done>& outcome) {
                    if (!outcome.ok() && !requests_.empty()) {
                        requests_.front().reply(outcome);
                        requests_.pop_front();
                    }
                });
            }
        }
    }
}

void compactor::consider(bool quiet) {
    if (running_ || !store_.resources.compaction_enabled ||
        !store_.schema().settings.compaction_enabled || environment_.steady_clock() < rest_until_) {
        return;
    }
    if (store_.dead_rows.outweighs(*store_.gauges)) {
        sweep();
        return;
    }
    for (const family_view& family : store_.view()->families) {
        if (const auto choice = choose_compaction(family, environment_.wall_clock(), quiet)) {
            start(family, choice->first, [this, reason = choice->reason](const auto& outcome) {
                if (!outcome.ok()) {
                    rest_until_ = environment_.steady_clock() + std::chrono::seconds(30);
                    environment_.warn(fmt::format("a compaction, begun because {}, failed: {}",
                                                  reason, outcome.error().what()));
                }
            });
            return;
        }
    }
}

/// Markers go only once they are flushed.
void compactor::sweep() {
    store_.dead_rows = {};
    running_ = true;
    flusher_.flush([this, stop = stop_.get_token()](const result<done>& flushed) {
        running_ = false;
        if (flushed.ok() && !stop.stop_requested()) {
            compact(true, std::nullopt, [](const result<done>& /*outcome*/) {});
        } else {
            serve_requests();
        }
    });
}

void compactor::start(const family_view& family, std::size_t first, callback<done> then) {
    store_.gauges->compacting = running_ = true;
    order next{family.family->id, first, stop_.get_token(), std::move(then)};
    if (first == 0) {
        next.purge = log_purge(family);
        waiting_ = std::move(next);
    } else {
        merge(next);
    }
}

/// Returns the entry's sequence, or zero if there is none. The view changes.
sequence compactor::log_purge(const family_view& family) {
    const stamp horizon = purge_horizon(family, environment_.wall_clock(), store_.is_replicated());
    if (horizon == stamp{0} || store_.resources.log_is_full || !may_log_()) {
        return {};
    }
    log_entry entry = store_.next_entry(log_entry_kind::purge);
    // As in HBase, a put that is not yet flushed comes out from under a marker that is. But another
    // copy may have flushed both and dropped the put, so there only later writes come out.
    const sequence through = store_.is_replicated() ? entry.sequence : store_.flushed;
    const std::string body = encode_purges(
        {{family.family->id, store_.descriptor.range, entry.sequence, through, horizon}});
    entry.body = body;
    store_.write(entry, environment_);
    return entry.sequence;
}

/// Markers can go only together with all that they mask, so that is flushed first.
void compactor::advance() {
    if (!waiting_ || (store_.committed < std::min(waiting_->purge, store_.applied) &&
                      !waiting_->stop.stop_requested())) {
        return;
    }
    const order next = *std::exchange(waiting_, std::nullopt);
    const family_view* family = store_.view()->find(next.family);
    const auto is_ahead = [this](const purge_mark& purge) {
        return purge.through > store_.flushed;
    };
    if (family == nullptr || next.stop.stop_requested() ||
        std::ranges::none_of(family->purges, is_ahead)) {
        merge(next);
        return;
    }
    flusher_.flush([this, next](const result<done>& flushed) {
        flushed.ok() || next.stop.stop_requested() ? merge(next) : finish(next, flushed);
    });
}

void compactor::merge(const order& next) {
    const family_view* family = store_.view()->find(next.family);
    if (family == nullptr || next.stop.stop_requested()) {
        finish(next, done{});
        return;
    }
    const auto job = std::make_shared<compaction>(compaction{
        store_.view()->schema,
        {family->family, {}, {family->segments.begin() + next.first, family->segments.end()}},
        store_.descriptor,
        store_.terms_for(*family, next.first, environment_.wall_clock())});
    std::erase_if(job->inputs.segments,
                  [this](const segment_slice& slice) { return slice.loaded_at > store_.flushed; });
    std::ranges::copy_if(family->purges, std::back_inserter(job->inputs.purges),
                         [this](const auto& purge) { return purge.logged <= store_.committed; });
    if (next.first == 0) {
        job->terms.complete_through = store_.flushed;
    }
    environment_.run(
        work_kind::compaction,
        [job, &segments = store_.resources.segments, stop = next.stop] {
            job->run(segments, stop);
        },
        [this, job, next](const result<done>& outcome) {
            if (outcome.ok() && job->committed) {
                store_.change_view([&](family_view& each) { job->install(each); });
                environment_.stored_size_changed();
            } else if (!outcome.ok() && outcome.error().code() == error_code::io_failed) {
                environment_.halt(outcome.error());
            } else if (!outcome.ok()) {
                store_.note_failure(outcome.error());
            }
            finish(next, outcome);
        });
}

void compactor::finish(const order& ended, const result<done>& outcome) {
    store_.gauges->compacting = running_ = false;
    ended.then(outcome);
    serve_requests();
}

void compactor::abandon(const error& reason) {
    std::exchange(stop_, {}).request_stop();
    for (const request& abandoned : std::exchange(requests_, {})) {
        abandoned.reply(reason);
    }
}

} // namespace troupe
