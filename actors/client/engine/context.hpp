// What all of a client's requests share: the channel, the tables' locations, and time.
// Everything in this folder belongs to the client actor or to a gateway, and runs on its loop.
#pragma once

#include <optional>

#include "actors/client/engine/channel.hpp"
#include "actors/client/engine/locations.hpp"
#include "actors/client/engine/timing.hpp"

namespace troupe::engine {

struct context {
    context(event_loop& home, channel& to_node, std::chrono::milliseconds request_timeout);

    /// Whether a request that is safe to repeat might yet succeed.
    bool worth_retrying(const error& failure) const;

    /// For a request that has passed its deadline.
    error timed_out(const std::optional<error>& last_failure) const;

    /// Fails every request, within this turn.
    void close();

    event_loop& loop;
    std::chrono::milliseconds timeout;
    channel& node;
    locations tables;
    deadline_list deadlines;
    backoff retries;
};

/// Counts the failures in a row of a request that has no deadline, and bounds how long they last.
class failure_streak {
public:
    /// Calls `again` after a pause and returns true, unless the failures have lasted too long.
    bool retry(context& shared, task again);

private:
    unsigned failures_ = 0;
    clock::time_point began_;
};

} // namespace troupe::engine
