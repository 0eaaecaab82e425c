// The engine's way to the nodes: sockets for a client, and a call for a gateway in a node's own
// process. It retries nothing, and a reply never runs within the call that took it.
#pragma once

#include <span>

#include "protocol/model/admin.hpp"
#include "protocol/model/request.hpp"

namespace troupe::engine {

/// How requests get to a region. A scanner keeps the one that it was opened by.
struct route {
    region_id region{};
    troupe::reach reach = reach::primary;
    bool forwarded = false;       ///< By a node that is not thought to lead the region.
    std::size_t link = 0;         ///< The channel's own number for a connection.
    std::uint64_t generation = 0; ///< Of that connection.
};

enum class intent : std::uint8_t { read, write };

class channel {
public:
    virtual ~channel() = default;

    virtual route route_to(const region_descriptor& region, intent purpose) = 0;

    /// False once its connection has been lost, after which the node may be another process.
    virtual bool intact(const route& way) const = 0;

    /// A request has failed this way, so its node is the last to be asked where regions are.
    virtual void distrust(const route& way) = 0;

    /// The operations are read within the call.
    virtual void call(const route& way, std::span<const operation* const> operations,
                      callback<batch_reply> reply) = 0;

    // These set the request's region and reach.
    virtual void call(const route& way, scan_request request, callback<scan_page> reply) = 0;
    virtual void call(const route& way, aggregate_request request,
                      callback<aggregate_totals> reply) = 0;
    virtual void call(const route& way, task_request request, callback<task_reply> reply) = 0;

    virtual void call(const admin_request& request, callback<admin_reply> reply) = 0;

    virtual const request_limits& limits() const = 0;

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

/// The request, for the region and the copy that the route leads to.
template <class Request>
Request addressed(Request request, const route& way) {
    request.region = way.region;
    request.reach = way.reach;
    return request;
}

} // namespace troupe::engine
