// Calls to nodes, and trying again when one fails for a passing reason.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <vector>

#include "actors/coordinator/coordination.hpp"
#include "actors/coordinator/replies.hpp"

namespace troupe {

/// A failure that has changed nothing, and that a failover or a moment's wait should cure.
class setback : public error {
public:
    explicit setback(const error& cause) : error(cause) {}
};

/// Throws it, as a `setback` if it is passing.
[[noreturn]] void throw_failure(const error& failure);

/// Makes the attempt again after each `setback`, for about ten seconds.
job<> persist(coordination& shared, std::function<job<>()> attempt);

/// Any number of calls at once.
class node_calls {
public:
    explicit node_calls(coordination& shared) : shared_(shared), replies_(shared.jobs) {}

    void send(node_id node, node_request request);

    /// In a cluster, calls that take longer fail. A single node has nobody else to turn to.
    job<> wait(std::optional<std::chrono::seconds> limit = std::nullopt);

    /// In the order sent.
    result<node_reply>& operator[](std::size_t index) {
        return replies_[index];
    }

    /// Throws the call's failure.
    template <class Value>
    Value& value(std::size_t index) {
        if (!replies_[index].ok()) {
            throw_failure(replies_[index].error());
        }
        return std::get<Value>(replies_[index].value());
    }

private:
    coordination& shared_;
    replies<node_reply> replies_;
};

/// The primary, and then the sound backups on nodes that are not leaving.
std::vector<node_id> working_copies(const coordination& shared, const region_descriptor& region);

/// Flushes the working copies of those of the regions that exist. Gives the first failure.
job<std::optional<error>> flush_copies(coordination& shared, std::vector<region_id> regions);

} // namespace troupe
