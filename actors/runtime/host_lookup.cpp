#include "actors/runtime/host_lookup.hpp"

#include <mutex>
#include <thread>
#include <utility>

namespace troupe {

struct host_lookup::state {
    std::mutex mutex;
    event_loop* loop = nullptr;            ///< Under the mutex. Null once nobody waits.
    callback<std::vector<endpoint>> reply; ///< The loop's alone.
};

host_lookup::host_lookup(event_loop& loop, host_and_port address,
                         callback<std::vector<endpoint>> reply)
    : state_(std::make_shared<state>()) {
    state_->loop = &loop;
    state_->reply = std::move(reply);
    std::thread([shared = state_, address = std::move(address)] {
        auto found = attempt([&] { return resolve_host(address.host, address.port); });
        const std::scoped_lock lock(shared->mutex);
        if (shared->loop != nullptr) {
            shared->loop->post([shared, found = std::move(found)] {
                if (const auto waiting = std::exchange(shared->reply, nullptr)) {
                    waiting(found);
                }
            });
        }
    }).detach();
}

host_lookup::~host_lookup() {
    state_->reply = nullptr;
    const std::scoped_lock lock(state_->mutex);
    state_->loop = nullptr;
}

} // namespace troupe
