// A thread that waits for a batch. Waking such threads one by one costs far more than their calls,
// since each takes the processor from the client's loop. So those answered in one turn are woken
// at its end, together.
#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "actors/runtime/event_loop.hpp"
#include "protocol/model/request.hpp"

namespace troupe::engine {

/// Belongs to the thread that made it.
class blocked_caller {
public:
    /// To be called on `loop`, at most once. This object must last until it is called or dropped.
    std::function<void(batch_reply)> callback(event_loop& loop);

    /// Nothing if the callback was dropped uncalled.
    std::optional<batch_reply> wait();

private:
    class answerer;

    std::optional<batch_reply> answer_;
    std::atomic<bool> is_over_ = false;
};

} // namespace troupe::engine
