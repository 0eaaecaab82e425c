#include "actors/region/backup_feed.hpp"

#include <algorithm>

namespace troupe {

namespace {

constexpr std::size_t most_in_flight = 8 << 20;
constexpr int ticks_until_lagging = 4;

} // namespace

backup_feed::backup_feed(region_store& store, region_environment& environment, flusher& flushes,
                         std::uint64_t& rounds, const replica& backup)
    : node(backup.node), contact(store.resources.contacts.of(backup.node)), in_sync(backup.in_sync),
      store_(store), environment_(environment), flusher_(flushes), rounds_(rounds),
      awaited_(store.history.last().sequence) {
    start_round({});
}

void backup_feed::doubt() {
    const sequence likely = std::exchange(acknowledged_, {});
    joining = false;
    if (!offer_ || !offer_->made() || offer_->taken) {
        start_round(likely);
    }
}

void backup_feed::start_round(sequence after) {
    round_ = ++rounds_;
    asked_ = answered_ = beyond_reach_ = false;
    sent_ = std::max(after, store_.history.base().sequence);
    in_flight_.clear();
    bytes_in_flight_ = 0;
}

bool backup_feed::streams() const {
    return contact.in_touch && !beyond_reach_ && (!offer_ || !offer_->made() || offer_->taken);
}

bool backup_feed::keeps_up() const {
    return contact.in_touch && !contact.leaving && whole_ && !beyond_reach_ &&
           (ticks_awaited_ < ticks_until_lagging || acknowledged_ >= awaited_);
}

void backup_feed::send(peer::entry_run entries) {
    const log_position previous = store_.history.position_of(sent_);
    sent_ = entries.last;
    told_committed_ = store_.committed;
    asked_ = true;
    if (entries.count != 0) {
        in_flight_.emplace_back(entries.last, entries.bytes.size());
        bytes_in_flight_ += entries.bytes.size();
    }
    environment_.send(node, {store_.descriptor.id, store_.descriptor.epoch, round_,
                             peer::append{previous, store_.committed,
                                          store_.history.base().sequence, std::move(entries)}});
}

void backup_feed::advance() {
    if (!streams()) {
        return;
    }
    if (sent_ < store_.history.base().sequence) {
        start_round({});
    }
    // One that is in sync will take them, so it is not asked first.
    while ((answered_ || in_sync) && sent_ < store_.history.last().sequence &&
           bytes_in_flight_ < most_in_flight) {
        send(store_.history.run_after(sent_));
    }
    if (!asked_) {
        send({.last = sent_});
    }
}

void backup_feed::probe() {
    if (streams()) {
        advance();
        send({.last = sent_});
    } else if (contact.in_touch && offer_ && offer_->made()) {
        offer_->send();
    } else if (beyond_reach_ && !offer_) {
        start_round({});
    }
}

void backup_feed::tick() {
    const sequence last = store_.history.last().sequence;
    if (acknowledged_ >= awaited_) {
        ticks_awaited_ = 0;
        awaited_ = last;
    } else {
        ++ticks_awaited_;
    }
    // A backup that has gone must not keep the offered files on the disk.
    if (offer_ && (offer_->failed() || !contact.in_touch)) {
        offer_.reset();
        start_round(acknowledged_);
    }
    if (ticks_awaited_ > 0 || !answered_ || beyond_reach_ || !whole_) {
        probe();
    }
}

void backup_feed::receive(const peer::region_message& message) {
    if (const auto* wanted = std::get_if<peer::fetch>(&message.body)) {
        if (offer_ && offer_->round() == message.round) {
            offer_->serve(*wanted);
        }
    } else if (message.round != round_) {
        return;
    } else if (const auto* accepted = std::get_if<peer::acknowledgement>(&message.body)) {
        take(*accepted);
    } else if (const auto* refused = std::get_if<peer::refusal>(&message.body)) {
        take(*refused);
    }
}

void backup_feed::take(const peer::acknowledgement& answer) {
    answered_ = true;
    whole_ = answer.whole;
    acknowledged_ = std::max(acknowledged_, std::min(answer.durable, sent_));
    for (; !in_flight_.empty() && in_flight_.front().first <= acknowledged_;
         in_flight_.pop_front()) {
        bytes_in_flight_ -= in_flight_.front().second;
    }
    if (offer_ && offer_->made()) {
        offer_->taken = true;
        if (whole_) {
            offer_.reset();
        }
    }
}

void backup_feed::take(const peer::refusal& answer) {
    if (answer.wants_copy) {
        whole_ = false;
        prepare_offer();
    } else if (answer.previous <= store_.history.base().sequence) {
        acknowledged_ = {};
        beyond_reach_ = true;
        prepare_offer();
    } else {
        acknowledged_ = answer.previous <= acknowledged_ ? sequence{} : acknowledged_;
        start_round(acknowledged_);
    }
}

void backup_feed::prepare_offer() {
    if (offer_ && !offer_->made()) {
        return;
    }
    offer_ = std::make_unique<segment_offer>(store_, environment_, node);
    offer_->prepare(flusher_, [this](sequence flushed) {
        acknowledged_ = {};
        whole_ = false;
        start_round(flushed);
        return round_;
    });
}

} // namespace troupe
