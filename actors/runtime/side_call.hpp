// Work that may wait seconds for another machine, on a thread of its own, since a loop never waits.
#pragma once

#include <memory>

#include "actors/runtime/event_loop.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

/// Made and destroyed on the loop, or after it has stopped. Destroying it drops the reply, but the
/// work goes on, so it must own what it uses.
class side_call {
public:
    /// `reply` gets what `work` returns, or the `error` that it throws.
    template <class Work, class Reply>
    side_call(event_loop& loop, Work work, Reply reply) {
        const auto outcome = std::make_shared<result<decltype(work())>>();
        start(
            loop, [outcome, work = std::move(work)] { *outcome = attempt(work); },
            [outcome, reply = std::move(reply)] { reply(std::move(*outcome)); });
    }

    side_call(const side_call&) = delete;
    side_call& operator=(const side_call&) = delete;
    ~side_call();

private:
    void start(event_loop& loop, task work, task reply);

    struct state;
    std::shared_ptr<state> state_;
};

} // namespace troupe
