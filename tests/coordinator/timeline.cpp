#include "tests/coordinator/timeline.hpp"

#include <utility>

namespace troupe {

void timeline::after(std::chrono::microseconds delay, std::function<void()> work) {
    events_.emplace(now_ + delay, event{"", [work = std::move(work)](bool /*fail*/) { work(); }});
}

void timeline::call(std::string kind, std::function<void(bool fail)> work) {
    event made{std::move(kind), std::move(work)};
    if (made.kind == stalled_kind_) {
        stalled_.push_back(std::move(made));
    } else {
        events_.emplace(now_ + std::chrono::microseconds(random() % 2'000), std::move(made));
        ++calls_;
    }
}

bool timeline::run_next(bool fail) {
    const auto next = events_.extract(events_.begin());
    now_ = next.key();
    const bool is_call = !next.mapped().kind.empty();
    if (is_call) {
        --calls_;
        history.push_back(next.mapped().kind);
    }
    next.mapped().work(fail);
    return is_call;
}

bool timeline::step(bool fail) {
    while (calls_ > 0) {
        if (run_next(fail)) {
            return true;
        }
    }
    return false;
}

void timeline::pass(std::chrono::milliseconds duration) {
    const time_point end = now_ + duration;
    while (!events_.empty() && events_.begin()->first <= end) {
        run_next(false);
    }
    now_ = end;
}

void timeline::stall(std::string kind) {
    stalled_kind_ = std::move(kind);
}

void timeline::resume() {
    stalled_kind_.clear();
    for (event& each : std::exchange(stalled_, {})) {
        call(std::move(each.kind), std::move(each.work));
    }
}

void timeline::clear() {
    events_.clear();
    stalled_.clear();
    calls_ = 0;
}

} // namespace troupe
