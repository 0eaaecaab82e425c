// What telemetry needs of the node that it watches.
#pragma once

#include <functional>

#include "actors/node/service.hpp"
#include "actors/runtime/runtime.hpp"
#include "actors/telemetry/recording/histogram.hpp"
#include "protocol/model/node_call.hpp"

namespace troupe::telemetry {

class request_recorder;

struct storage_reading {
    std::uint64_t memory_budget = 0;
    std::uint64_t memory_used = 0;
    std::uint64_t unflushed_bytes = 0;
    std::uint64_t compaction_backlog = 0; ///< Compactions that run or wait for a thread.
    histogram syncs;                      ///< Of the log, since the last reading.
};

/// Replies on the first loop.
using question_handler =
    std::function<void(std::string question, callback<std::optional<std::string>> reply)>;

class node_probe {
public:
    virtual ~node_probe() = default;

    virtual runtime& loops() = 0;
    virtual service& service_of(const event_loop& loop) = 0;

    /// On that loop. Its requests are recorded from the first call on.
    virtual request_recorder& recorder(const event_loop& loop) = 0;

    // The rest is for the first loop.

    /// As `cluster_access::call`.
    virtual void call(node_id node, node_request request, callback<node_reply> reply) = 0;

    virtual bool in_touch(node_id node) const = 0;
    virtual bool reaches_zookeeper() const = 0;

    /// Its cost does not grow with the number of regions.
    virtual storage_reading read_storage() = 0;

    /// Sets what serves `read_telemetry`. It may be empty.
    virtual void answer_with(question_handler handler) = 0;
};

} // namespace troupe::telemetry
