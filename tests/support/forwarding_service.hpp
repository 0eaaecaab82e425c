// Passes every request on to a real node. A test overrides those that it watches or meddles with.
#pragma once

#include <utility>

#include "actors/node/service.hpp"

namespace troupe {

class forwarding_service : public service {
public:
    explicit forwarding_service(service& real) : real_(real) {}

    void execute(batch_request request, callback<batch_reply> reply) override {
        real_.execute(std::move(request), std::move(reply));
    }

    void execute(scan_request request, callback<scan_page> reply) override {
        real_.execute(std::move(request), std::move(reply));
    }

    void execute(aggregate_request request, callback<aggregate_totals> reply) override {
        real_.execute(std::move(request), std::move(reply));
    }

    void execute(task_request request, callback<task_reply> reply) override {
        real_.execute(std::move(request), std::move(reply));
    }

    void administer(admin_request request, principal_ptr principal,
                    callback<admin_reply> reply) override {
        real_.administer(std::move(request), std::move(principal), std::move(reply));
    }

    catalog_ptr catalog() const override {
        return real_.catalog();
    }

    const request_limits& limits() const override {
        return real_.limits();
    }

protected:
    service& real_;
};

} // namespace troupe
