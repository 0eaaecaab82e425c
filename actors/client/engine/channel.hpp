// The engine's way to a node: a socket for a client, and a call for a gateway in the node's own
// process. It retries nothing, and a reply never runs within the call that took it.
#pragma once

#include <span>

#include "protocol/model/admin.hpp"
#include "protocol/model/request.hpp"

namespace troupe::engine {

class channel {
public:
    virtual ~channel() = default;

    /// The operations are read within the call.
    virtual void call(region_id region, std::span<const operation* const> operations,
                      callback<batch_reply> reply) = 0;
    virtual void call(scan_request request, callback<scan_page> reply) = 0;
    virtual void call(aggregate_request request, callback<aggregate_totals> reply) = 0;
    virtual void call(const admin_request& request, callback<admin_reply> reply) = 0;

    virtual const request_limits& limits() const = 0;

    /// Rises when a connection is lost, after which the node may be another process.
    virtual std::uint64_t generation() const = 0;

    /// Whether a scanner is asked for its next page before it has answered the last.
    virtual bool reads_ahead() const = 0;

    /// Fails every request from now on with `closed_error`.
    virtual void close() = 0;
    virtual bool closed() const = 0;

    static error closed_error() {
        return {error_code::connection_lost,
                "the client was closed before the request was answered; a write may have been "
                "applied"};
    }
};

} // namespace troupe::engine
