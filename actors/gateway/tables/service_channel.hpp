// The client engine's channel to the node of its own process.
#pragma once

#include "actors/client/engine/channel.hpp"
#include "actors/node/service.hpp"
#include "actors/runtime/event_loop.hpp"

namespace troupe {

class service_channel final : public engine::channel {
public:
    service_channel(event_loop& loop, service& node, principal_ptr principal)
        : loop_(loop), node_(node), principal_(std::move(principal)) {}

    /// Copies the operations, since the engine keeps them to send again.
    void call(region_id region, std::span<const operation* const> operations,
              callback<batch_reply> reply) override {
        batch_request request{.region = region};
        request.operations.reserve(operations.size());
        for (const operation* each : operations) {
            request.operations.push_back(*each);
        }
        execute(std::move(request), std::move(reply));
    }

    void call(scan_request request, callback<scan_page> reply) override {
        execute(std::move(request), std::move(reply));
    }

    void call(aggregate_request request, callback<aggregate_totals> reply) override {
        execute(std::move(request), std::move(reply));
    }

    void call(const admin_request& request, callback<admin_reply> reply) override {
        if (!refused(reply)) {
            node_.administer(request, principal_, std::move(reply));
        }
    }

    const request_limits& limits() const override {
        return node_.limits();
    }

    std::uint64_t generation() const override {
        return 0;
    }

    bool reads_ahead() const override {
        return false;
    }

    void close() override {
        closed_ = true;
    }

    bool closed() const override {
        return closed_;
    }

private:
    template <class Request, class Reply>
    void execute(Request request, callback<Reply> reply) {
        if (!refused(reply)) {
            request.principal = principal_;
            node_.execute(std::move(request), std::move(reply));
        }
    }

    template <class Reply>
    bool refused(const callback<Reply>& reply) {
        if (closed_) {
            loop_.post([reply] { reply(closed_error()); });
        }
        return closed_;
    }

    event_loop& loop_;
    service& node_;
    principal_ptr principal_;
    bool closed_ = false;
};

} // namespace troupe
