#include "actors/region/region.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "actors/region/middle_key.hpp"
#include "persistence/segment/segment_store.hpp"

namespace troupe {

region::region(std::shared_ptr<region_store> store, region_environment& environment)
    : store_(std::move(store)), environment_(environment), batches_(*store_, environment),
      scans_(*store_, environment), flusher_(*store_, environment),
      compactor_(*store_, environment) {}

region::~region() {
    stop_warming_.request_stop();
}

void region::start(callback<done> reply) {
    segment_store& segments = store_->resources.segments;
    const auto held = segments.records().find(store_->descriptor.id);
    if (!held || held->references.empty()) {
        enter(phase::serving);
        reply(done{});
        return;
    }
    const auto slices = std::make_shared<std::map<family_id, std::vector<segment_slice>>>();
    const auto open_segments = [&segments, held, slices, schema = store_->view()->schema] {
        for (const segment_reference& reference : held->references) {
            auto& of_family = (*slices)[reference.family];
            const auto family =
                std::ranges::find(schema->families, reference.family, &family_schema::id);
            if (family != schema->families.end()) {
                of_family.push_back(
                    {segments.open(reference.segment, family->settings), reference.range});
            }
        }
    };
    environment_.run(work_kind::lookup, open_segments,
                     [this, slices, reply = std::move(reply)](const result<done>& opened) {
                         if (opened.ok()) {
                             store_->change_view([&](family_view& family) {
                                 family.segments = std::move((*slices)[family.family->id]);
                                 slices->erase(family.family->id);
                             });
                             if (!slices->empty()) {
                                 flusher_.forget_dropped_families();
                             }
                             warm_cache();
                             environment_.stored_size_changed(store_->gauges->stored_bytes);
                         } else {
                             fault_ = opened.error();
                             environment_.warn(fault_->what());
                         }
                         enter(phase::serving);
                         reply(done{});
                     });
}

void region::warm_cache() {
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

void region::enter(phase next) {
    phase_ = next;
    for (const task& request : std::exchange(held_, {})) {
        request();
    }
}

void region::logged(sequence synced) {
    batches_.logged(synced);
}

void region::reopen(troupe::epoch epoch, std::shared_ptr<const table_schema> schema) {
    store_->descriptor.epoch = epoch;
    if (schema != store_->view()->schema && store_->set_schema(std::move(schema))) {
        flusher_.forget_dropped_families();
    }
    if (phase_ == phase::sealed) {
        enter(phase::serving);
    }
}

void region::flush(callback<done> reply) {
    flusher_.flush(std::move(reply));
}

void region::compact(bool major, std::optional<family_id> family, callback<done> reply) {
    if (fault_) {
        reply(*fault_);
    } else {
        compactor_.compact(major, family, std::move(reply));
    }
}

void region::seal(callback<done> reply) {
    flusher_.flush([this, reply = std::move(reply)](const result<done>& flushed) {
        if (flushed.ok()) {
            phase_ = phase::sealed;
            sealing_ = reply;
        } else {
            reply(flushed);
        }
    });
}

void region::close(callback<done> reply) {
    fault_ =
        error(error_code::region_not_serving,
              fmt::format("the region of table '{}' that starts at {} has closed",
                          store_->schema().name.text(), quote(store_->descriptor.range.start)));
    closing_ = std::move(reply);
    stop_warming_.request_stop();
    scans_.close(*fault_);
    compactor_.close(*fault_);
    enter(phase::closing);
}

std::optional<std::string> region::middle_key() const {
    return troupe::middle_key(*store_->view());
}

void region::tick() {
    constexpr int ticks_until_quiet = 4;
    const bool written = std::exchange(applied_at_tick_, store_->applied) != store_->applied;
    quiet_ticks_ = written ? 0 : std::min(quiet_ticks_ + 1, ticks_until_quiet);
    const bool quiet = quiet_ticks_ == ticks_until_quiet;

    // Or a wall clock that was set back would have it remember every write since.
    store_->clock.tick(environment_.wall_clock(), environment_.steady_clock());
    scans_.tick();
    store_->nonces.expire(environment_.wall_clock());
    flusher_.tick(quiet);
    if (phase_ == phase::serving && !fault_) {
        compactor_.consider(quiet && flusher_.idle());
    }
}

void region::advance() {
    if (phase_ == phase::starting) {
        return;
    }
    flusher_.advance();
    if (sealing_ && batches_.idle()) {
        flusher_.flush([this, reply = std::exchange(sealing_, {})](const result<done>& flushed) {
            if (!flushed.ok()) {
                enter(phase::serving);
            }
            reply(flushed);
        });
        flusher_.advance();
    }
    if (closing_ && batches_.idle() && scans_.idle() && flusher_.idle() && compactor_.idle()) {
        std::exchange(closing_, {})(done{});
    }
}

} // namespace troupe
