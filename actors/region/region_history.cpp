#include "actors/region/region_history.hpp"

#include <algorithm>
#include <utility>

namespace troupe {

namespace {

constexpr std::size_t full_run = 256 << 10;

std::size_t cost_of(const peer::entry_run& run) {
    constexpr std::size_t bookkeeping = 128;
    return run.owner->capacity() + bookkeeping;
}

/// How many of the run's bytes hold its entries through `number`.
std::size_t size_through(const peer::entry_run& run, sequence number) {
    checked_reader in(run.bytes);
    for (auto next = raw(run.last) - run.count; next < raw(number); ++next) {
        decode_log_entry(in);
    }
    return run.bytes.size() - in.rest().size();
}

} // namespace

region_history::~region_history() {
    reset({});
}

std::deque<peer::entry_run>::const_iterator region_history::run_holding(sequence number) const {
    return std::ranges::lower_bound(runs_, number, {}, &peer::entry_run::last);
}

log_position region_history::position_of(sequence number) const {
    ensure(number >= base_.sequence && number <= last_.sequence, "the entry is a recent one");
    if (number == base_.sequence) {
        return base_;
    }
    const auto run = run_holding(number);
    return {run == runs_.end() ? last_.epoch : run->epoch, number};
}

void region_history::reset(log_position at) {
    trim_through(last_.sequence);
    base_ = last_ = at;
    durable_ = at.sequence;
    sent_before_cut_ = sent_to_log_;
}

void region_history::add(const log_entry& entry, bool keep) {
    ensure(entry.sequence == successor(last_.sequence), "entries come in order");
    if (keep) {
        if (entry.epoch != last_.epoch || open_.size() >= full_run) {
            seal();
        }
        encode(entry, open_);
        ++open_count_;
    } else {
        base_ = entry.position();
    }
    last_ = entry.position();
}

void region_history::note_logged(std::uint64_t count) {
    if (count > sent_before_cut_) {
        durable_ = sequence{raw(last_.sequence) - (sent_to_log_ - count)};
    }
}

void region_history::seal() {
    if (open_count_ != 0) {
        const auto bytes = std::make_shared<const std::string>(open_);
        runs_.push_back(
            {last_.epoch, last_.sequence, std::exchange(open_count_, 0), *bytes, bytes});
        meter_ += cost_of(runs_.back());
        open_.clear();
    }
}

void region_history::truncate_after(sequence number) {
    if (number >= last_.sequence) {
        return;
    }
    seal();
    last_ = position_of(number);
    while (!runs_.empty() && runs_.back().last > number) {
        peer::entry_run& run = runs_.back();
        if (const auto cut = raw(run.last) - raw(number); cut < run.count) {
            run.bytes = run.bytes.substr(0, size_through(run, number));
            run.count -= cut;
            run.last = number;
        } else {
            meter_ -= cost_of(run);
            runs_.pop_back();
        }
    }
    durable_ = std::min(durable_, number);
    sent_before_cut_ = sent_to_log_;
}

void region_history::trim_through(sequence number) {
    for (; !runs_.empty() && runs_.front().last <= number; runs_.pop_front()) {
        base_ = {runs_.front().epoch, runs_.front().last};
        meter_ -= cost_of(runs_.front());
    }
    if (number >= last_.sequence) {
        base_ = last_;
        std::string().swap(open_);
        open_count_ = 0;
    }
}

peer::entry_run region_history::run_after(sequence number) {
    if (number == last_.sequence) {
        return {.epoch = last_.epoch, .last = number};
    }
    if (runs_.empty() || number >= runs_.back().last) {
        seal();
    }
    peer::entry_run rest = *run_holding(successor(number));
    rest.bytes.remove_prefix(size_through(rest, number));
    rest.count = raw(rest.last) - raw(number);
    return rest;
}

void region_history::visit(sequence after, sequence through,
                           const std::function<void(const log_entry&)>& take) {
    while (after < through) {
        const peer::entry_run run = run_after(after);
        for (checked_reader in(run.bytes); !in.rest().empty() && after < through;) {
            take(decode_log_entry(in));
            after = successor(after);
        }
    }
}

} // namespace troupe
