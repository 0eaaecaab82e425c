#include "actors/feed/shipper.hpp"

#include <algorithm>
#include <utility>

#include <spdlog/spdlog.h>

#include "protocol/model/wall_clock.hpp"

namespace troupe::feed {

namespace {

using namespace std::chrono_literals;

constexpr auto tending_period = 100ms;
constexpr auto mark_period = 1s;
constexpr auto retry_pause = 1s;

/// A peer's changes start this long before it was added, since the nodes' clocks may differ.
constexpr std::chrono::milliseconds clock_margin = 1min;

std::optional<stamp> time_of_first(std::string_view changes) {
    checked_reader in(changes);
    return changes.empty() ? std::nullopt : std::optional(change::read(in).time);
}

std::optional<stamp> earlier(std::optional<stamp> left, std::optional<stamp> right) {
    return left && (!right || *left < *right) ? left : right;
}

} // namespace

shipper::shipper(node_link node, node_id self, std::string name, stamp added,
                 std::unique_ptr<change_sink> sink)
    : node_(node), self_(self), name_(std::move(name)), added_(added), sink_(std::move(sink)),
      reader_([node](const region_descriptor& region, auto asked, auto reply) {
          node.execute(region.id, std::move(asked), std::move(reply));
      }),
      progress_{name_}, thread_([this](const std::stop_token& stop) { run(stop); }) {}

telemetry::peer_progress shipper::progress() const {
    const std::lock_guard guard(mutex_);
    telemetry::peer_progress now = progress_;
    if (behind_since_) {
        now.lag = std::max(0ms, std::chrono::milliseconds(raw(wall_clock()) - raw(*behind_since_)));
    }
    return now;
}

void shipper::run(const std::stop_token& stop) {
    for (clock::time_point next_tending; !stop.stop_requested();) {
        auto arrived = reader_.take(tending_period);
        for (; arrived; arrived = reader_.take(0ms)) {
            take(std::move(*arrived));
        }
        // Only now: an older catalog than the pages would leave out the families that it lacks.
        if (!adopt_catalog()) {
            return;
        }
        if (clock::now() >= next_tending) {
            for (auto& [id, each] : shipments_) {
                tend(each);
            }
            publish();
            next_tending = clock::now() + tending_period;
        }
        deliver(stop);
    }
}

bool shipper::adopt_catalog() {
    if (const catalog_ptr newest = node_.catalog(); std::exchange(catalog_, newest) == newest) {
        return true;
    }
    const auto listed = catalog_->peers.find(name_);
    if (listed == catalog_->peers.end() || listed->second->added != added_) {
        return false;
    }
    peer_ = listed->second;
    std::map<region_id, shipment> former = std::exchange(shipments_, {});
    for (const auto& [name, table] : catalog_->tables) {
        const auto is_taken = [&, &name = name](const family_schema& family) {
            return peer_->takes(name, family);
        };
        if (!table->enabled || std::ranges::none_of(table->schema->families, is_taken)) {
            continue;
        }
        for (const region_descriptor& region : table->regions) {
            if (region.primary() != self_ || !region.assigned) {
                continue;
            }
            // In a new epoch another node may have led it meanwhile, and come further.
            const auto known = former.find(region.id);
            if (known != former.end() && known->second.region.epoch == region.epoch) {
                shipments_.insert(former.extract(known)).position->second.schema = table->schema;
            } else {
                shipments_.emplace(region.id, shipment{table->schema, region});
            }
        }
    }
    for (const auto& [id, gone] : former) {
        reader_.remove(id);
        ready_.erase(id);
    }
    return true;
}

void shipper::tend(shipment& each) {
    if (each.marking.valid()) {
        if (each.marking.wait_for(0s) != std::future_status::ready) {
            return;
        }
        if (auto marks = each.marking.get(); marks.ok() && !each.is_reading) {
            start_reading(each, std::move(marks).value());
        } else if (marks.ok()) {
            each.marked = std::move(marks).value();
        }
    }
    if (clock::now() < each.next_mark) {
        return;
    }
    // A mark that passed a gap before the catalog had the note of it would hide the gap.
    const bool may_move = !each.must_announce && !missed_.contains(each.schema->name);
    if (!each.is_reading) {
        send_mark(each, {});
    } else if (auto places = each.delivered.within(each.region.range);
               may_move && places != each.marked) {
        send_mark(each, std::move(places));
    }
}

void shipper::send_mark(shipment& each, std::vector<feed_place> places) {
    using answer = result<std::vector<feed_place>>;
    const auto promise = std::make_shared<std::promise<answer>>();
    each.marking = promise->get_future();
    each.next_mark = clock::now() + (each.is_reading ? mark_period : 2 * tending_period);
    node_.execute(each.region.id, make_task(tasks::mark_changes{peer_->added, std::move(places)}),
                  expecting<tasks::mark_changes>(
                      [promise](answer given) { promise->set_value(std::move(given)); }));
}

void shipper::start_reading(shipment& each, std::vector<feed_place> marks) {
    for (const feed_place& place : marks) {
        each.delivered.raise(place);
    }
    each.must_announce = marks.empty() && each.delivered.furthest() == sequence{} &&
                         each.region.began > peer_->added;
    each.marked = std::move(marks);
    each.is_reading = true;
    reader_.add(each.region, each.delivered, stamp{raw(peer_->added) - clock_margin.count()});
}

void shipper::take(change_reader::arrival arrived) {
    shipment& each = shipments_.at(arrived.region);
    if (!arrived.page.ok()) {
        const error& failure = arrived.page.error();
        each.trouble = failure.remedy() == remedy::refresh_routing ? "" : failure.what();
        each.is_reading = false;
        reader_.remove(arrived.region);
        return;
    }
    each.page = std::move(arrived.page).value();
    if (!each.page->changes.empty() || each.page->caught_up) {
        each.behind_since = time_of_first(each.page->changes);
    }
    ready_.insert(arrived.region);
}

void shipper::deliver(const std::stop_token& stop) {
    packer packing(*peer_);
    std::vector<shipment*> sources;
    std::vector<parcel> parcels;
    for (const region_id id : std::set(ready_)) {
        shipment& each = shipments_.at(id);
        // A disabled peer's regions are read up to their first change, which gives its lag.
        const bool has_news = each.must_announce || !each.page->changes.empty();
        if ((has_news && !peer_->enabled) || clock::now() < each.retry_at) {
            continue;
        }
        if (parcel packed = packing.pack(each); packed.changes.empty()) {
            settle(each, packed);
        } else {
            sources.push_back(&each);
            parcels.push_back(std::move(packed));
        }
    }
    if (parcels.empty()) {
        return;
    }
    // The delivery may take long, and the lag must grow meanwhile.
    for (const std::lock_guard guard(mutex_); const shipment* each : sources) {
        behind_since_ = earlier(behind_since_, each->behind_since);
    }
    try {
        sink_->deliver(parcels, stop);
    } catch (const error& failure) {
        for (parcel& each : parcels) {
            each.failure = failure;
        }
    }
    for (std::size_t index = 0; index < parcels.size() && !stop.stop_requested(); ++index) {
        settle(*sources[index], parcels[index]);
    }
}

void shipper::settle(shipment& each, const parcel& sent) {
    for (const change& notice : sent.changes) {
        if (notice.kind == change_kind::missed || notice.kind == change_kind::loaded) {
            note_missed(sent.table, notice);
        }
    }
    if (sent.failure) {
        each.trouble = sent.failure->what();
        each.retry_at = clock::now() + retry_pause;
        return;
    }
    sent_ += sent.changes.size();
    each.trouble.clear();
    each.must_announce = false;
    each.delivered.set(each.page->reached);
    if (each.page->caught_up) {
        each.behind_since.reset();
    }
    each.page.reset();
    ready_.erase(each.region.id);
    reader_.proceed(each.region.id);
}

void shipper::note_missed(const table_name& table, const change& notice) {
    if (!peer_->missed.contains(table) && missed_.try_emplace(table).second) {
        spdlog::warn(
            "peer {} lacks changes to table {} from row {}, which {}; copy the table to it",
            quote(name_), quote(table.text()), quote(notice.row),
            notice.kind == change_kind::loaded ? "a bulk load made"
                                               : "were dropped before it took them");
    }
}

void shipper::publish() {
    std::erase_if(missed_, [this](const auto& noted) {
        return peer_->missed.contains(noted.first) || !catalog_->tables.contains(noted.first);
    });
    for (auto& [table, due] : missed_) {
        if (clock::now() >= due) {
            due = clock::now() + 5s;
            node_.administer(admin::change_peer{name_, admin::peer_action::note_missed, {}, table},
                             [](const result<admin_reply>& /*outcome*/) {});
        }
    }

    telemetry::peer_progress now{.name = name_, .sent = sent_};
    std::optional<stamp> oldest;
    for (const auto& [id, each] : shipments_) {
        oldest = earlier(oldest, each.behind_since);
        if (now.trouble.empty()) {
            now.trouble = each.trouble;
        }
    }
    const std::lock_guard guard(mutex_);
    if (now.trouble.empty() != progress_.trouble.empty()) {
        now.trouble.empty()
            ? spdlog::info("peer {} takes changes again", quote(name_))
            : spdlog::warn("changes wait for peer {}: {}", quote(name_), now.trouble);
    }
    progress_ = std::move(now);
    behind_since_ = oldest;
}

} // namespace troupe::feed
