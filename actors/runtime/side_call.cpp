#include "actors/runtime/side_call.hpp"

#include <mutex>
#include <thread>
#include <utility>

namespace troupe {

struct side_call::state {
    std::mutex mutex;
    event_loop* loop = nullptr; ///< Under the mutex. Null once nobody waits.
    task reply;                 ///< The loop's alone.
};

void side_call::start(event_loop& loop, task work, task reply) {
    state_ = std::make_shared<state>();
    state_->loop = &loop;
    state_->reply = std::move(reply);
    std::thread([shared = state_, work = std::move(work)] {
        work();
        const std::scoped_lock lock(shared->mutex);
        if (shared->loop != nullptr) {
            shared->loop->post([shared] {
                if (const task waiting = std::exchange(shared->reply, nullptr)) {
                    waiting();
                }
            });
        }
    }).detach();
}

side_call::~side_call() {
    state_->reply = nullptr;
    const std::scoped_lock lock(state_->mutex);
    state_->loop = nullptr;
}

} // namespace troupe
