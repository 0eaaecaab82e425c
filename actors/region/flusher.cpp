#include "actors/region/flusher.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "actors/region/holding_edit.hpp"
#include "persistence/compaction/rewrite.hpp"
#include "persistence/segment/segment_store.hpp"

namespace troupe {

namespace {

using slice_map = std::map<family_id, segment_slice>;

/// Runs on another thread. The last memstore of each family is still being written to.
slice_map write_segments(segment_store& segments, const store_view& view,
                         const region_descriptor& region, bool displace, holding summary,
                         const std::vector<retention_terms>& terms,
                         const std::map<sequence, load_id>& loads, change_flush& changes) {
    slice_map slices;
    std::vector<std::shared_ptr<const segment>> written;
    try {
        for (auto rules = terms.begin(); const family_view& family : view.families) {
            const family_view frozen{family.family,
                                     {family.memstores.begin(), family.memstores.end() - 1},
                                     {},
                                     family.purges};
            const auto output = segments.create(family.family->settings, displace);
            rewrite(frozen, *rules++, *output);
            if (const auto finished = output->finish()) {
                written.push_back(finished);
                slices[family.family->id] = {finished, region.range};
            }
        }
        changes.write(segments);
        if (changes.written) {
            written.push_back(changes.written);
        }
    } catch (const error&) {
        segments.commit(written, [] { return manifest_edit(); });
        throw;
    }
    segments.commit(written, [&] {
        if (const auto before = segments.records().find(region.id)) {
            summary.references = before->references;
            summary.last_major_compaction = before->last_major_compaction;
            summary.incomplete = before->incomplete;
        }
        for (const auto& [applied_at, load] : loads) {
            adopt_load(summary, load, applied_at);
        }
        std::erase_if(summary.references, [&](const segment_reference& reference) {
            return reference.staged_for == load_id{} && reference.family != feed_family &&
                   std::ranges::count(view.schema->families, reference.family,
                                      &family_schema::id) == 0;
        });
        for (const auto& [family, slice] : slices) {
            summary.references.push_back({slice.source->id(), family, slice.range});
        }
        changes.record(summary);
        return manifest_edit{{region.id, std::move(summary)}};
    });
    return slices;
}

void answer(const std::vector<callback<done>>& requests, const result<done>& outcome) {
    for (const callback<done>& reply : requests) {
        if (reply) {
            reply(outcome);
        }
    }
}

} // namespace

void flusher::flush(callback<done> reply) {
    if (reply) {
        failed_ = false;
    }
    if (reply || requests_.empty()) {
        requests_.push_back(std::move(reply));
    }
}

void flusher::start_afresh() {
    must_edit_ = true;
}

void flusher::abandon(const error& reason) {
    must_edit_ = false;
    answer(std::exchange(requests_, {}), reason);
    if (frozen_ && !running_) {
        answer(std::exchange(frozen_, {})->requests, reason);
    }
}

void flusher::tick(bool quiet) {
    failed_ = false;
    // Reads of segments are quicker, and so is a restart.
    constexpr std::uint64_t worth_a_segment = 8 << 20;
    if (quiet && store_.gauges->memstore_bytes >= worth_a_segment) {
        flush({});
    }
}

stamp flusher::oldest_change_kept() const {
    return stamp{raw(environment_.wall_clock()) -
                 store_.schema().settings.feed_time_to_live.count()};
}

/// It writes no segment, so it works on a disk that is too full for a flush.
void flusher::trim_feed() {
    if (running_ || store_.feed.files.empty()) {
        return;
    }
    const change_trim trim = store_.feed.plan_trim(
        {oldest_change_kept(), store_.schema().settings.feed_size, store_.resources.log_is_full});
    if (trim.files.empty()) {
        return;
    }
    const auto edit = [trim, &segments = store_.resources.segments, id = store_.descriptor.id] {
        edit_holding(segments, id, {}, [&](holding& next) { trim.record(next); });
    };
    running_ = true;
    environment_.run(work_kind::flush, edit, [this, trim](const result<done>& outcome) {
        running_ = false;
        if (outcome.ok()) {
            store_.feed.install(trim);
        } else if (outcome.error().code() != error_code::disk_full) {
            environment_.halt(outcome.error());
        }
    });
}

bool flusher::is_due() const {
    const std::uint64_t limit =
        store_.schema().settings.flush_size.value_or(store_.resources.flush_size);
    return must_edit_ || !requests_.empty() || store_.has_unflushed_load() ||
           store_.gauges->memstore_bytes.load(std::memory_order_relaxed) >= limit;
}

void flusher::advance() {
    if (store_.resources.memstore_bytes.load(std::memory_order_relaxed) >
        store_.resources.memstore_target()) {
        environment_.memstores_are_large();
    }
    if (running_ || failed_) {
        return;
    }
    // After a failure, new requests join the memstores that are still frozen.
    if (frozen_ ? must_edit_ || (frozen_->requests.empty() && !requests_.empty()) : is_due()) {
        freeze();
    }
    if (frozen_ && store_.committed >= frozen_->summary.flushed) {
        write_out();
    }
}

void flusher::freeze() {
    if (store_.applied == store_.flushed && !must_edit_ && !frozen_) {
        answer(std::exchange(requests_, {}), done{});
        return;
    }
    must_edit_ = false;
    store_.feed.freeze();
    store_.change_view([this](family_view& family) {
        if (!family.memstores.back()->empty()) {
            store_.start_memstore(family);
        }
    });
    if (frozen_) {
        std::ranges::move(frozen_->requests, std::back_inserter(requests_));
    }
    frozen_ = {{.flushed = store_.applied,
                .epoch = store_.history.position_of(store_.applied).epoch,
                .clock = store_.clock.now(),
                .nonces = store_.nonces.encode()},
               std::exchange(requests_, {})};
    for (const family_view& family : store_.view()->families) {
        std::ranges::copy(family.purges, std::back_inserter(frozen_->summary.purges));
    }
}

void flusher::write_out() {
    running_ = true;
    const auto written = std::make_shared<slice_map>();
    std::vector<retention_terms> terms;
    for (const family_view& family : store_.view()->families) {
        terms.push_back(
            store_.terms_for(family, family.segments.size(), environment_.wall_clock()));
    }
    std::map<sequence, load_id> loads;
    for (const auto& [id, load] : store_.loads) {
        if (load.applied_at > store_.flushed && load.applied_at <= frozen_->summary.flushed) {
            loads[load.applied_at] = id;
        }
    }
    // A file that is being copied here goes by its place among the others, so none is absorbed.
    const auto changes = std::make_shared<change_flush>(store_.feed.plan_flush(
        store_.descriptor.range, store_.incomplete ? latest_stamp : oldest_change_kept()));
    environment_.run(
        work_kind::flush,
        [written, changes, &segments = store_.resources.segments, view = store_.view(),
         region = store_.descriptor, primary = store_.is_primary(), summary = frozen_->summary,
         terms = std::move(terms), loads = std::move(loads)] {
            *written =
                write_segments(segments, *view, region, primary, summary, terms, loads, *changes);
        },
        [this, written, changes, view = store_.view()](const result<done>& outcome) {
            running_ = false;
            const auto requests = std::exchange(frozen_->requests, {});
            if (outcome.ok()) {
                store_.feed.install(*changes);
                install(*view, *written);
            } else if (outcome.error().code() == error_code::disk_full) {
                failed_ = true;
                answer(std::exchange(requests_, {}), outcome);
                environment_.warn(fmt::format("a flush has to wait: {}", outcome.error().what()));
            } else {
                failed_ = true;
                environment_.halt(outcome.error());
            }
            answer(requests, outcome);
        });
}

void flusher::install(const store_view& flushed, const slice_map& written) {
    store_.flushed = frozen_->summary.flushed;
    frozen_.reset();
    store_.change_view([&](family_view& family) {
        if (const family_view* before = flushed.find(family.family->id)) {
            const auto frozen = std::ssize(before->memstores) - 1;
            family.memstores.erase(family.memstores.begin(), family.memstores.begin() + frozen);
        }
        if (const auto found = written.find(family.family->id); found != written.end()) {
            family.segments.push_back(found->second);
        }
    });
    environment_.stored_size_changed();
}

} // namespace troupe
