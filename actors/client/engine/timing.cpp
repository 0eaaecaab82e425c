#include "actors/client/engine/timing.hpp"

#include <algorithm>
#include <utility>

namespace troupe::engine {

deadline_list::handle deadline_list::start(task expire) {
    const auto started =
        deadlines_.insert(deadlines_.end(), {clock::now() + timeout_, std::move(expire)});
    arm();
    return started;
}

void deadline_list::arm() {
    if (!deadlines_.empty() && !std::exchange(armed_, true)) {
        loop_.after(deadlines_.front().due - clock::now(), [this] { sweep(); });
    }
}

void deadline_list::sweep() {
    const clock::time_point now = clock::now();
    while (!deadlines_.empty() && deadlines_.front().due <= now) {
        const task expire = std::move(deadlines_.front().expire);
        deadlines_.pop_front();
        expire();
    }
    armed_ = false;
    arm();
}

void backoff::pause(unsigned earlier_failures, task resume) {
    constexpr unsigned most_doublings = 8;
    const std::chrono::milliseconds delay((1 << std::min(earlier_failures, most_doublings)) - 1);
    loop_.after(delay, [this, paused = pauses_.insert(pauses_.end(), std::move(resume))] {
        const task due = std::move(*paused);
        pauses_.erase(paused);
        if (due) {
            due();
        }
    });
}

void backoff::cut_short() {
    for (task& resume : pauses_) {
        std::exchange(resume, nullptr)();
    }
}

} // namespace troupe::engine
