#include "actors/coordinator/turns.hpp"

#include "actors/coordinator/replies.hpp"

namespace troupe {

job<turn> turns::take(std::string name) {
    const auto found = waiting_.try_emplace(std::move(name));
    if (!found.second) {
        replies<> granted(jobs_);
        found.first->second.push_back(granted.expect());
        co_await granted.all();
    }
    co_return turn(*this, found.first);
}

void turns::turn::end() {
    turns* const owner = std::exchange(owner_, nullptr);
    if (owner == nullptr) {
        return;
    }
    if (queue_->second.empty()) {
        owner->waiting_.erase(queue_);
        return;
    }
    const callback<done> grant = std::move(queue_->second.front());
    queue_->second.pop_front();
    grant(done{});
}

} // namespace troupe
