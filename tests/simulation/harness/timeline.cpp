#include "tests/simulation/harness/timeline.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

#include <fmt/core.h>

namespace troupe::simulation {

void timeline::after(span delay, task work, party* owner) {
    if (owner != nullptr && owner->ended_) {
        return;
    }
    if (free_slots_.empty()) {
        free_slots_.push_back(events_.size());
        events_.emplace_back();
    }
    events_[free_slots_.back()] = {std::move(work), owner};
    queue_.push({now_ + delay, ++last_order_, free_slots_.back()});
    free_slots_.pop_back();
}

void timeline::in_order(channel& way, span delay, task work, party* owner) {
    way.last = std::max(way.last, now_ + delay);
    after(way.last - now_, std::move(work), owner);
}

void timeline::pause(party& owner) {
    owner.paused_ = true;
}

void timeline::resume(party& owner) {
    owner.paused_ = false;
    for (const entry& each : std::exchange(owner.overdue_, {})) {
        queue_.push(each);
    }
}

void timeline::end(party& owner) {
    owner.ended_ = true;
    resume(owner);
    std::vector<event> dropped;
    for (event& each : events_) {
        if (each.owner == &owner) {
            dropped.push_back(std::exchange(each, {}));
        }
    }
}

void timeline::run(const entry& next) {
    now_ = std::max(now_, next.at);
    if (party* owner = events_[next.slot].owner; owner != nullptr && owner->paused_) {
        owner->overdue_.push_back(next);
        return;
    }
    const event due = std::exchange(events_[next.slot], {});
    free_slots_.push_back(next.slot);
    fingerprint_ = ((fingerprint_ ^ next.order) + now_.count()) * 0x100000001b3;
    if (due.work) {
        due.work();
    }
}

void timeline::run_for(span length) {
    constexpr std::uint64_t most_events = 20'000'000;
    const span end = now_ + length;
    while (!queue_.empty() && queue_.top().at <= end) {
        if (last_order_ > most_events) {
            throw violation("the cluster is busy without end");
        }
        const entry next = queue_.top();
        queue_.pop();
        run(next);
    }
    now_ = end;
}

bool timeline::run_until(const std::function<bool()>& condition, span limit, span period) {
    for (const span end = now_ + limit; !condition(); run_for(period)) {
        if (now_ >= end) {
            return false;
        }
    }
    return true;
}

void timeline::note(std::string_view who, std::string_view what) const {
    if (tracing_) {
        fmt::print("{:10.6f} {}: {}\n", std::chrono::duration<double>(now_).count(), who, what);
        std::fflush(stdout);
    }
}

} // namespace troupe::simulation
