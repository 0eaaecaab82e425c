// Holds a lookup in hbase:meta while its table is failing over. HBase's client doubles its pause
// after each wrong answer, so a late answer gets it back to work sooner than a quick one.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string_view>

#include "actors/node/service.hpp"
#include "actors/runtime/event_loop.hpp"

namespace troupe::hbase {

/// Belongs to one loop.
class lookup_gate : public std::enable_shared_from_this<lookup_gate> {
public:
    lookup_gate(event_loop& loop, service& node) : loop_(loop), node_(node) {}

    /// `reply` runs within `patience`, and within this call if there is nothing to wait for.
    void hold(std::string_view meta_key, principal_ptr principal,
              std::chrono::milliseconds patience, callback<done> reply);

private:
    /// Null unless the key is of a cluster's table that is worth waiting for.
    table_entry_ptr table_to_await(std::string_view meta_key);

    event_loop& loop_;
    service& node_;
    /// Tables that did not change in all of a long wait. One region that stays down must not slow
    /// the lookups of the others.
    std::map<table_name, std::weak_ptr<const table_entry>> stuck_;
};

} // namespace troupe::hbase
