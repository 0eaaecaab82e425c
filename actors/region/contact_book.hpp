// What a node's heartbeats have shown of the other nodes. The first loop writes it, and regions on
// any loop read it.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>

#include "protocol/model/ids.hpp"

namespace troupe {

using steady_time = std::chrono::steady_clock::time_point;

struct node_contact {
    std::atomic<bool> in_touch = true;
    std::atomic<bool> leaving = false;
    /// Until then, that node serves none of this node's regions in a later epoch.
    std::atomic<steady_time> lease_until = steady_time::min();
    /// Until then, that node may count on a lease from this one.
    std::atomic<steady_time> granted_until = steady_time::min();
    /// The version of the catalog that all of its regions follow.
    std::atomic<std::uint64_t> adopted = 0;
};

class contact_book {
public:
    /// The result lasts as long as the book.
    node_contact& of(node_id node) {
        const std::lock_guard guard(mutex_);
        return contacts_[node];
    }

private:
    std::mutex mutex_;
    std::map<node_id, node_contact> contacts_;
};

} // namespace troupe
