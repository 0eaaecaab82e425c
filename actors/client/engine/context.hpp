// What all of a client's requests share: the connection, the tables' locations, and time.
// Everything in this folder belongs to the client actor or to a gateway, and runs on its loop.
#pragma once

#include <map>

#include "actors/client/engine/channel.hpp"
#include "actors/client/engine/timing.hpp"

namespace troupe::engine {

class locations {
public:
    explicit locations(channel& node) : node_(node) {}

    /// Null if the table must be located first.
    table_entry_ptr cached(const table_name& table) const;

    /// Asks the node once, unless it is cached; then `reply` runs within the call. A disabled table
    /// is an error.
    void find(const table_name& table, callback<table_entry_ptr> reply);

    /// Drops the entry by which a request was routed, if `failure` shows it to be stale.
    void learn_from(const error& failure, const table_entry_ptr& used);

    void clear() {
        tables_.clear();
    }

private:
    channel& node_;
    std::map<table_name, table_entry_ptr> tables_;
};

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
