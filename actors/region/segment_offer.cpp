#include "actors/region/segment_offer.hpp"

#include <algorithm>
#include <iterator>

#include "actors/region/inspection.hpp"
#include "persistence/segment/segment_store.hpp"

namespace troupe {

void segment_offer::prepare(flusher& flushes,
                            const std::function<std::uint64_t(sequence)>& start_round) {
    const auto flushed = waits_.guard([this, start_round](const result<done>& outcome) {
        failed_ = !outcome.ok();
        if (!failed_) {
            make(start_round);
        }
    });
    verify_segments(store_, environment_,
                    waits_.guard([this, &flushes, flushed](const result<done>& outcome) {
                        failed_ = !outcome.ok();
                        if (!failed_) {
                            flushes.flush(flushed);
                        }
                    }));
}

void segment_offer::make(const std::function<std::uint64_t(sequence)>& start_round) {
    const auto found = store_.resources.segments.records().find(store_.descriptor.id);
    const holding none;
    const holding& held = found ? *found : none;
    if (held.flushed < store_.history.base().sequence || !store_.whole()) {
        failed_ = true;
        return;
    }
    offer_ = {held.position(), held.clock, held.nonces};
    purge_list purges;
    for (const family_view& family : store_.view()->families) {
        // The manifest may already have forgotten one for a compaction that the view lacks.
        std::ranges::copy_if(family.purges, std::back_inserter(purges),
                             [&](const auto& purge) { return purge.logged <= held.flushed; });
        for (const segment_slice& slice : family.segments) {
            if (slice.loaded_at <= held.flushed) {
                offer_->segments.push_back({family.family->id, slice.range, slice.loaded_at});
                segments_.push_back(slice.source);
            }
        }
    }
    for (const segment_slice& file : store_.feed.files) {
        offer_->segments.push_back({feed_family, file.range});
        segments_.push_back(file.source);
    }
    offer_->feed_marks = store_.feed.marks.encode();
    offer_->purges = encode_purges(purges);
    round_ = start_round(held.flushed);
    send();
}

void segment_offer::send() {
    environment_.send(backup_, {store_.descriptor.id, store_.descriptor.epoch, round_, *offer_});
}

void segment_offer::serve(const peer::fetch& wanted) {
    if (wanted.segment >= segments_.size()) {
        return;
    }
    read_piece(environment_, segments_[wanted.segment], wanted,
               waits_.guard([this](result<peer::piece> read) {
                   if (read.ok()) {
                       environment_.send(backup_, {store_.descriptor.id, store_.descriptor.epoch,
                                                   round_, std::move(read).value()});
                   } else {
                       store_.note_failure(read.error());
                   }
               }));
}

void read_piece(region_environment& environment, std::shared_ptr<const segment> source,
                const peer::fetch& wanted, callback<peer::piece> reply) {
    const auto read = std::make_shared<peer::piece>(
        peer::piece{.segment = wanted.segment, .offset = wanted.offset, .load = wanted.load});
    environment.run(
        work_kind::lookup,
        [read, source = std::move(source)] {
            constexpr std::uint64_t piece_size = 1 << 20;
            read->file_size = source->file().size();
            const std::uint64_t left = read->file_size - std::min(read->offset, read->file_size);
            read->bytes.resize(std::min(piece_size, left));
            source->file().read(read->offset, read->bytes);
        },
        [read, reply = std::move(reply)](const result<done>& outcome) {
            reply(outcome.ok() ? result(std::move(*read)) : outcome.error());
        });
}

} // namespace troupe
