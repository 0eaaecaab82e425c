#include "actors/region/backup_role.hpp"

#include <algorithm>

namespace troupe {

using namespace std::chrono_literals;

template <class Body>
void backup_role::send(Body body) {
    const region_descriptor& region = store_.descriptor;
    environment_.send(region.primary(), {region.id, region.epoch, round_, std::move(body)});
}

void backup_role::receive(const peer::region_message& message) {
    if (const auto* arrived = std::get_if<peer::piece>(&message.body)) {
        arrived->load == load_id{} ? fetcher_.take(message.round, *arrived) : loads_.take(*arrived);
        return;
    }
    if (const auto* offered = std::get_if<peer::load_offer>(&message.body)) {
        if (!fetcher_.is_clearing()) {
            loads_.take(*offered);
        }
        return;
    }
    if (message.round < round_) {
        return;
    }
    if (std::exchange(round_, message.round) != message.round) {
        in_step_ = false;
    }
    if (const auto* offered = std::get_if<peer::offer>(&message.body)) {
        take(*offered);
    } else if (const auto* next = std::get_if<peer::append>(&message.body);
               next != nullptr && !fetcher_.is_clearing()) {
        take(*next);
    }
}

void backup_role::take(const peer::append& next) {
    const region_history& history = store_.history;
    // What comes before the base has committed, and so is in every primary's log.
    const bool follows = next.previous.sequence < history.base().sequence ||
                         (next.previous.sequence <= history.last().sequence &&
                          history.position_of(next.previous.sequence) == next.previous);
    if (!follows) {
        if (!loads_.has_demand()) {
            send(peer::refusal{next.previous.sequence});
        }
        return;
    }
    sequence last = next.previous.sequence;
    const result<bool> added = attempt([&] {
        for (checked_reader in(next.entries.bytes); !in.rest().empty();) {
            const log_entry entry = decode_log_entry(in);
            if (entry.sequence > store_.applied && store_.lacks_load_of(entry)) [[unlikely]] {
                await_load(entry);
                break;
            }
            last = successor(last);
            if (entry.region != store_.descriptor.id || entry.sequence != last || !add(entry)) {
                return false;
            }
        }
        return true;
    });
    if (!added.ok() || !added.value()) {
        send(peer::refusal{next.previous.sequence, true});
        return;
    }
    matched_ = in_step_ ? std::max(matched_, last) : last;
    owes_answer_ |= !in_step_ || last <= history.durable();
    in_step_ = true;
    primary_committed_ = std::max(primary_committed_, next.committed);
    retained_ = next.retained;
    fetcher_.must_reach(next.committed);
}

/// False if the entry takes the place of one that has been applied.
bool backup_role::add(const log_entry& entry) {
    region_history& history = store_.history;
    if (entry.sequence < history.base().sequence) {
        return entry.epoch <= history.base().epoch;
    }
    if (entry.sequence <= history.last().sequence) {
        if (history.position_of(entry.sequence).epoch == entry.epoch) {
            return true;
        }
        if (entry.sequence <= store_.applied) {
            return false;
        }
        history.truncate_after(sequence{raw(entry.sequence) - 1});
    }
    store_.append(entry, environment_);
    return true;
}

/// The entry, and those after it, are asked for again once the load is here.
void backup_role::await_load(const log_entry& entry) {
    loads_.demand(load_outline::decode(entry.body),
                  waits_.guard([this, number = entry.sequence](const result<done>& fetched) {
                      if (fetched.ok() || fetched.error().code() == error_code::data_damaged) {
                          send(peer::refusal{number, !fetched.ok()});
                      }
                  }));
}

void backup_role::take(const peer::offer& offered) {
    if (std::exchange(offer_round_, round_) == round_ && fetcher_.is_active()) {
        owes_answer_ = true;
        return;
    }
    in_step_ = false;
    loads_.abandon();
    fetcher_.start(offered, round_, waits_.guard([this, flushed = offered.flushed.sequence] {
        in_step_ = owes_answer_ = round_ == offer_round_;
        matched_ = flushed;
    }));
}

void backup_role::advance() {
    if (!in_step_ || fetcher_.is_clearing()) {
        return;
    }
    const sequence durable = std::min(matched_, store_.history.durable());
    store_.commit_through(std::min(durable, primary_committed_));
    const bool has_room = store_.resources.history_bytes < store_.resources.history_limit / 2;
    store_.history.trim_through(has_room ? std::min(retained_, store_.applied) : store_.applied);
    fetcher_.has_reached(durable);
    if (owes_answer_ || durable != told_.durable || store_.whole() != told_.whole) {
        acknowledge(durable);
    }
}

/// With its memstores full, it slows the primary down by answering late.
void backup_role::acknowledge(sequence durable) {
    if (store_.resources.memstore_pressure() >= 1) {
        if (!std::exchange(is_resting_, true)) {
            environment_.after(5ms, waits_.guard([this] { is_resting_ = false; }));
        }
        return;
    }
    owes_answer_ = false;
    told_ = {durable, store_.whole()};
    send(told_);
}

void backup_role::tick() {
    if (round_ != 0 && !store_.whole() && !fetcher_.is_active()) {
        send(peer::refusal{.wants_copy = true});
    }
}

} // namespace troupe
