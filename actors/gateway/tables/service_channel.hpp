// The client engine's channel to the node of its own process.
#pragma once

#include "actors/client/engine/channel.hpp"
#include "actors/gateway/tables/holding_loop.hpp"
#include "actors/node/service.hpp"

namespace troupe {

class service_channel final : public engine::channel {
public:
    service_channel(holding_loop& loop, service& node, principal_ptr principal)
        : loop_(loop), node_(node), principal_(std::move(principal)) {}

    engine::route route_to(const region_descriptor& region, engine::intent /*purpose*/) override {
        // The node forwards whatever it does not lead, perhaps by a newer catalog than the
        // engine's.
        return {.region = region.id, .forwarded = !region.replicas.empty()};
    }

    bool intact(const engine::route& /*way*/) const override {
        return true;
    }

    void distrust(const engine::route& /*way*/) override {}

    /// Copies the operations, since the engine keeps them to send again.
    void call(const engine::route& way, std::span<const operation* const> operations,
              callback<batch_reply> reply) override {
        batch_request request;
        request.operations.reserve(operations.size());
        for (const operation* each : operations) {
            request.operations.push_back(*each);
        }
        execute(engine::addressed(std::move(request), way), std::move(reply));
    }

    void call(const engine::route& way, scan_request request, callback<scan_page> reply) override {
        execute(engine::addressed(std::move(request), way), std::move(reply));
    }

    void call(const engine::route& way, aggregate_request request,
              callback<aggregate_totals> reply) override {
        execute(engine::addressed(std::move(request), way), std::move(reply));
    }

    void call(const engine::route& way, task_request request, callback<task_reply> reply) override {
        execute(engine::addressed(std::move(request), way), std::move(reply));
    }

    void call(const admin_request& request, callback<admin_reply> reply) override {
        if (!refused(reply)) {
            node_.administer(request, principal_, loop_.holding(std::move(reply)));
        }
    }

    const request_limits& limits() const override {
        return node_.limits();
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

    const principal_ptr& asker() const {
        return principal_;
    }

private:
    template <class Request, class Reply>
    void execute(Request request, callback<Reply> reply) {
        if (!refused(reply)) {
            request.principal = principal_;
            node_.execute(std::move(request), loop_.holding(std::move(reply)));
        }
    }

    template <class Reply>
    bool refused(const callback<Reply>& reply) {
        if (closed_) {
            loop_.post([reply] { reply(closed_error()); });
        }
        return closed_;
    }

    holding_loop& loop_;
    service& node_;
    principal_ptr principal_;
    bool closed_ = false;
};

} // namespace troupe
