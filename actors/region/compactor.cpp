#include "actors/region/compactor.hpp"

#include <algorithm>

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
    stamp now{};
    bool purge = false;

    bool committed = false;
    std::shared_ptr<const segment> output; ///< Null if no cell was kept.

    /// Runs on another thread.
    void run(segment_store& segments, const std::stop_token& stop) {
        const auto writer = segments.create(inputs.family->settings, false);
        if (!rewrite(inputs, now, purge, *writer, stop)) {
            return;
        }
        output = writer->finish();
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
            next.last_major_compaction = purge ? now : next.last_major_compaction;
            return committed ? manifest_edit{{region.id, std::move(next)}} : manifest_edit();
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
        for (const family_view& family : store_.view()->families) {
            if (family.family->id != id || family.segments.empty()) {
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

void compactor::start(const family_view& family, std::size_t first, callback<done> then) {
    store_.gauges->compacting = running_ = true;
    const auto job = std::make_shared<compaction>(
        compaction{store_.view()->schema,
                   {family.family, {}, {family.segments.begin() + first, family.segments.end()}},
                   store_.descriptor,
                   environment_.wall_clock(),
                   first == 0});
    environment_.run(
        work_kind::compaction,
        [job, &segments = store_.resources.segments, stop = stop_.get_token()] {
            job->run(segments, stop);
        },
        [this, job, then = std::move(then)](const result<done>& outcome) {
            store_.gauges->compacting = running_ = false;
            if (outcome.ok() && job->committed) {
                store_.change_view([&](family_view& each) { job->install(each); });
                environment_.stored_size_changed();
            } else if (!outcome.ok() && outcome.error().code() == error_code::io_failed) {
                environment_.halt(outcome.error());
            } else if (!outcome.ok()) {
                store_.note_failure(outcome.error());
            }
            then(outcome);
            serve_requests();
        });
}

void compactor::abandon(const error& reason) {
    std::exchange(stop_, {}).request_stop();
    for (const request& abandoned : std::exchange(requests_, {})) {
        abandoned.reply(reason);
    }
}

} // namespace troupe
