// Brings a reply back to the loop that asked.
#pragma once

#include <memory>
#include <utility>

#include "actors/runtime/event_loop.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

/// Makes a callback that may be called on any thread, and runs `reply` later on `loop`. It keeps
/// `kept` for as long as it lasts.
template <class Value>
callback<Value> deliver_on(event_loop& loop, callback<Value> reply,
                           std::shared_ptr<const void> kept = nullptr) {
    return
        [&loop, reply = std::move(reply), kept = std::move(kept)](result<Value> outcome) mutable {
            loop.post([reply = std::move(reply), outcome = std::move(outcome)]() mutable {
                reply(std::move(outcome));
            });
        };
}

} // namespace troupe
