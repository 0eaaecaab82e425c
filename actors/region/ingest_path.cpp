#include "actors/region/ingest_path.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "actors/region/load_writer.hpp"
#include "actors/region/segment_offer.hpp"
#include "persistence/segment/segment_store.hpp"

namespace troupe {

namespace {

constexpr std::size_t most_loads = 16;

bool holds_nothing(const family_view& family) {
    return family.segments.empty() && family.purges.empty() &&
           std::ranges::all_of(family.memstores, [](const auto& each) { return each->empty(); });
}

/// So that the entries can be erased on the way.
template <class Map>
std::vector<load_id> ids_of(const Map& loads) {
    std::vector<load_id> ids;
    std::ranges::transform(loads, std::back_inserter(ids), &Map::value_type::first);
    return ids;
}

} // namespace

void ingest_path::execute(const tasks::ingest& piece, callback<ingest_reply> reply) {
    const result<load_id> id = piece.load == load_id{} && piece.piece == 0
                                   ? attempt([this] { return begin(); })
                                   : piece.load;
    if (!id.ok()) {
        reply(id.error());
        return;
    }
    const auto found = loads_.find(id.value());
    if (piece.step == ingest_step::abandon && found != loads_.end()) {
        end(id.value(), error(error_code::connection_lost, "the load was abandoned"));
        reply(ingest_reply{});
    } else if (found == loads_.end() || found->second.reply ||
               found->second.pieces != piece.piece) {
        reply(ingest_reply{});
    } else {
        found->second.reply = std::move(reply);
        ++found->second.pieces;
        write(id.value(), piece);
    }
}

void ingest_path::check_writable() const {
    store_.check_not_read_only();
    store_.check_log_has_room();
}

load_id ingest_path::begin() {
    check_writable();
    if (loads_.size() >= most_loads) {
        throw error(error_code::busy,
                    fmt::format("{} is taking {} loads already", store_.name(), most_loads));
    }
    // Like a scanner's, it must differ from those of other nodes and of earlier processes.
    load_id id{};
    do {
        id = load_id{++store_.resources.last_scanner};
    } while (store_.loads.contains(id));
    loads_[id].writer =
        std::make_shared<load_writer>(store_.resources.segments, store_.descriptor.range);
    return id;
}

void ingest_path::write(load_id id, const tasks::ingest& piece) {
    load& current = loads_.at(id);
    current.is_writing = true;
    const bool commits = piece.step == ingest_step::commit;
    const auto staged = std::make_shared<loaded_segments>();
    auto work = [id, commits, staged, writer = current.writer, rows = piece.rows,
                 &segments = store_.resources.segments, schema = store_.view()->schema,
                 region = store_.descriptor.id, range = store_.descriptor.range] {
        writer->add(rows, *schema);
        if (loaded_segments all = commits ? writer->finish() : loaded_segments(); !all.empty()) {
            stage_load(segments, region, range, id, all);
            *staged = std::move(all);
        }
    };
    auto then = [this, id, commits, staged, writer = current.writer](const result<done>& outcome) {
        --on_disk_;
        if (!staged->empty()) {
            store_.loads[id].segments = *staged;
        }
        if (!outcome.ok() && outcome.error().code() == error_code::io_failed) {
            environment_.halt(outcome.error());
        }
        if (const auto found = loads_.find(id); found == loads_.end()) {
            discard(writer);
        } else {
            found->second.is_writing = false;
            outcome.ok() ? written(id, *staged, commits) : end(id, outcome.error());
        }
    };
    ++on_disk_;
    environment_.run(work_kind::copy, std::move(work), std::move(then));
}

void ingest_path::written(load_id id, const loaded_segments& staged, bool commits) {
    load& current = loads_.at(id);
    current.last_progress = environment_.steady_clock();
    if (!commits) {
        std::exchange(current.reply, {})(ingest_reply{id});
    } else if (staged.empty()) {
        end(id, ingest_reply{id});
    } else {
        load_outline outline{id};
        std::ranges::transform(staged, std::back_inserter(outline.families),
                               &loaded_segment::family);
        current.outline = outline.encode();
        offer(current);
    }
}

void ingest_path::offer(const load& staged) {
    const region_descriptor& region = store_.descriptor;
    for (const replica& copy : region.replicas) {
        if (copy.node != store_.resources.self && !staged.outline.empty()) {
            environment_.send(copy.node,
                              {region.id, region.epoch, 0, peer::load_offer{staged.outline}});
        }
    }
}

void ingest_path::take(node_id from, const peer::load_taken& news) {
    const auto found = loads_.find(news.load);
    if (found != loads_.end() && found->second.taken_by.insert(from).second) {
        // It fetches one at a time, and is now free for the next.
        for (const auto& [id, other] : loads_) {
            if (id != news.load) {
                offer(other);
            }
        }
    }
}

/// A piece with no size says that the segment is not to be had.
void ingest_path::serve(node_id to, const peer::fetch& wanted) {
    auto send = [this, to, epoch = store_.descriptor.epoch](peer::piece answer) {
        environment_.send(to, {store_.descriptor.id, epoch, 0, std::move(answer)});
    };
    const peer::piece nothing{wanted.segment, wanted.offset, 0, {}, wanted.load};
    const auto found = store_.loads.find(wanted.load);
    if (found == store_.loads.end() || wanted.segment >= found->second.segments.size()) {
        send(nothing);
        return;
    }
    found->second.idle_ticks = 0;
    for (auto& [id, each] : loads_) {
        if (!each.outline.empty()) {
            each.last_progress = environment_.steady_clock();
        }
    }
    read_piece(environment_, found->second.segments[wanted.segment].source, wanted,
               [send, nothing](result<peer::piece> read) {
                   send(read.ok() ? std::move(read).value() : nothing);
               });
}

void ingest_path::log_staged(const std::vector<node_id>& backups) {
    for (const load_id id : ids_of(loads_)) {
        load& each = loads_.at(id);
        const auto has_it = [&each](node_id backup) { return each.taken_by.contains(backup); };
        if (each.outline.empty() || each.entry != sequence{} ||
            !std::ranges::all_of(backups, has_it)) {
            continue;
        }
        try {
            log(each);
        } catch (const error& failure) {
            end(id, failure);
        }
    }
}

void ingest_path::log(load& staged) {
    check_writable();
    const sequence rank = staged.writer->highest_rank();
    if (rank != sequence{} && !std::ranges::all_of(store_.view()->families, holds_nothing)) {
        throw error(error_code::constraint_violated,
                    store_.name() + " holds cells, so those of a load cannot state sequences");
    }
    // The entry's time is that of the feed's notice, and the region may only just have opened.
    store_.clock.advance_to(environment_.wall_clock());
    // Later writes must have later sequences than any that the cells state.
    while (store_.applied < rank) {
        store_.write(store_.next_entry(log_entry_kind::write), environment_);
    }
    log_entry entry = store_.next_entry(log_entry_kind::ingest);
    entry.body = staged.outline;
    store_.write(entry, environment_);
    staged.entry = entry.sequence;
}

void ingest_path::advance() {
    for (const load_id id : ids_of(loads_)) {
        if (const sequence entry = loads_.at(id).entry;
            entry != sequence{} && entry <= store_.committed) {
            environment_.stored_size_changed();
            end(id, ingest_reply{id});
        }
    }
}

void ingest_path::tick() {
    const steady_time stale = environment_.steady_clock() - store_.resources.scanner_lease;
    for (const load_id id : ids_of(loads_)) {
        const load& each = loads_.at(id);
        if (each.is_writing || each.entry != sequence{}) {
            continue;
        }
        if (each.last_progress < stale) {
            end(id, error(error_code::busy,
                          store_.name() + " could not pass the load to its other copies"));
        } else if (!each.outline.empty()) {
            store_.loads.at(id).idle_ticks = 0;
            offer(each);
        }
    }
}

void ingest_path::abandon(const error& reason) {
    advance();
    for (const load_id id : ids_of(loads_)) {
        end(id, reason);
    }
}

/// What is staged and never logged goes when it has been idle for a while.
void ingest_path::end(load_id id, const result<ingest_reply>& outcome) {
    load ended = std::move(loads_.extract(id).mapped());
    if (!ended.is_writing && ended.outline.empty()) {
        discard(std::move(ended.writer));
    }
    if (!outcome.ok() && ended.entry != sequence{}) {
        ended.reply(error(
            error_code::connection_lost,
            fmt::format("{}; the load may or may not have been made", outcome.error().what())));
    } else if (ended.reply) {
        ended.reply(outcome);
    }
}

void ingest_path::discard(std::shared_ptr<load_writer> writer) {
    ++on_disk_;
    environment_.run(
        work_kind::copy, [writer = std::move(writer)] { writer->discard(); },
        [this](const result<done>& /*discarded*/) { --on_disk_; });
}

} // namespace troupe
