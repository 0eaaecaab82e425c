// What decides which wire a client speaks.
#pragma once

#include <functional>
#include <memory>

#include "actors/client/engine/channel.hpp"
#include "actors/runtime/event_loop.hpp"

namespace troupe::engine {

struct channel_maker {
    /// Runs on the client's loop, and does not throw. `opened` is told whether a node has answered.
    std::function<std::unique_ptr<channel>(event_loop& loop, callback<done> opened)> open;
};

} // namespace troupe::engine
