// The node as its telemetry sees it.
#pragma once

#include "actors/node/local_host.hpp"
#include "actors/telemetry/node_probe.hpp"

namespace troupe {

class local_probe final : public telemetry::node_probe {
public:
    local_probe(runtime& actors, local_host& host) : actors_(actors), host_(host) {}

    runtime& loops() override {
        return actors_;
    }

    service& service_of(const event_loop& loop) override {
        return host_.service_of(loop);
    }

    telemetry::request_recorder& recorder(const event_loop& loop) override {
        return host_.service_of(loop).recorder();
    }

    void call(node_id node, node_request request, callback<node_reply> reply) override {
        host_.membership().call(node, std::move(request), std::move(reply));
    }

    bool in_touch(node_id node) const override {
        return host_.membership().health(node).in_touch;
    }

    bool reaches_zookeeper() const override {
        return host_.membership().reaches_store();
    }

    telemetry::storage_reading read_storage() override {
        return host_.read_storage();
    }

    void answer_with(telemetry::question_handler handler) override {
        host_.membership().answer_telemetry = std::move(handler);
    }

private:
    runtime& actors_;
    local_host& host_;
};

} // namespace troupe
