#include "actors/coordinator/job.hpp"

#include "protocol/model/error.hpp"

namespace troupe {

void scheduler::launch(job<> work) {
    const auto place = running_.emplace(running_.end());
    wake(place->emplace(supervise(std::move(work), place)).frame_);
}

job<> scheduler::supervise(job<> work, job_list::iterator place) {
    try {
        co_await std::move(work);
    } catch (const std::exception& escaped) {
        invariant_broken(("no job ends with: " + std::string(escaped.what())).c_str());
    }
    finished_.splice(finished_.end(), running_, place);
}

void scheduler::wake(std::coroutine_handle<> waiting) {
    ready_.push_back(waiting);
    if (std::exchange(busy_, true)) {
        return;
    }
    while (!ready_.empty()) {
        const std::coroutine_handle<> next = ready_.front();
        ready_.pop_front();
        next.resume();
        finished_.clear();
    }
    busy_ = false;
}

void scheduler::abandon() {
    busy_ = true;
    running_.clear();
}

} // namespace troupe
