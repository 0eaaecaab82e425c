// What the connections of one loop share, and what all loops do. A client may go on with a scanner,
// or ask after a procedure, on any of its connections.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <string_view>

#include "actors/gateway/gate/client_gate.hpp"
#include "actors/gateway/hbase/call_pacer.hpp"
#include "actors/gateway/hbase/procedure_table.hpp"
#include "actors/gateway/hbase/scanner_table.hpp"
#include "actors/node/service.hpp"
#include "actors/runtime/event_loop.hpp"
#include "protocol/hbase/system_rows.hpp"

namespace troupe::hbase {

class bulk_loader;

struct shared_state {
    shared_state(server_name name, std::chrono::milliseconds scanner_lease)
        : server(std::move(name)), scanners(server.started, scanner_lease),
          procedures(server.started) {}

    const server_name server;
    scanner_table scanners;
    procedure_table procedures;
    std::shared_ptr<bulk_loader> loader;
    std::shared_ptr<const client_gate> gate; ///< May be null.
    std::function<bool(bool)> switch_compactions;
    /// Set when a lookup finds the node cut off from its cluster.
    std::atomic<std::chrono::steady_clock::time_point> cut_off_until{};
};

class gateway_state {
public:
    gateway_state(event_loop& loop, service& node, std::shared_ptr<shared_state> shared)
        : loop_(loop), node_(node), shared_(std::move(shared)) {}

    event_loop& loop() const {
        return loop_;
    }

    service& node() const {
        return node_;
    }

    shared_state& shared() const {
        return *shared_;
    }

    /// Of the newest catalog. The next call may replace it.
    const directory_ptr& names();

    /// Throws `error` unless the reader may read them.
    std::shared_ptr<const system_rows> rows_of(region_id system_region,
                                               const principal_ptr& reader);

    /// Answers once the table of this key of hbase:meta is not failing over, or after `patience`;
    /// on a single node, within the call. HBase's client lengthens its pause after each wrong
    /// answer, so a late one gets it back to work sooner than a quick one.
    void hold_lookup(std::string_view meta_key, std::chrono::milliseconds patience,
                     callback<done> reply);

    /// Throws `error` if the node's catalog may be stale, so that clients find another meta server.
    void require_in_touch() const;

    /// As the node's, but also for the system tables.
    void execute(batch_request request, callback<batch_reply> reply);

    /// These calls have come in one read.
    void pace(std::uint64_t calls) {
        const auto now = call_pacer::clock::now();
        if (const auto period = pacer_.note(calls, now); period.count() != 0) {
            loop_.rest_until(now + period);
        }
    }

private:
    call_pacer pacer_;
    event_loop& loop_;
    service& node_;
    std::shared_ptr<shared_state> shared_;
    directory_ptr names_;
    std::shared_ptr<const system_rows> meta_rows_;
};

} // namespace troupe::hbase
