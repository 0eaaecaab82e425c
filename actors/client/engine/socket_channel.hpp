// A client's channel. A request goes straight to the node that has its region. While there is no
// link to that node, another forwards it.
#pragma once

#include "actors/client/engine/channel.hpp"
#include "actors/client/engine/node_pool.hpp"

namespace troupe::engine {

class socket_channel final : public channel {
public:
    socket_channel(event_loop& loop, const client_options& options, link_security security);

    /// Answers when a node has, or none will.
    void open(callback<done> reply) {
        nodes_.open(std::move(reply));
    }

    route route_to(const region_descriptor& region, intent purpose) override;

    bool intact(const route& way) const override {
        return way.generation == nodes_.generation(way.link);
    }

    void distrust(const route& way) override;

    void call(const route& way, std::span<const operation* const> operations,
              callback<batch_reply> reply) override;
    void call(const route& way, scan_request request, callback<scan_page> reply) override;
    void call(const route& way, aggregate_request request,
              callback<aggregate_totals> reply) override;
    void call(const route& way, task_request request, callback<task_reply> reply) override;
    void call(const admin_request& request, callback<admin_reply> reply) override;

    const request_limits& limits() const override {
        return nodes_.limits();
    }

    bool reads_ahead() const override {
        return true;
    }

    /// Also fails the requests that are unanswered.
    void close() override {
        nodes_.close();
    }

    bool closed() const override {
        return nodes_.closed();
    }

private:
    std::optional<node_pool::link_number> link_to_any_copy(const region_descriptor& region);

    node_pool nodes_;
    consistency reads_;
    /// Picks each region's copy. Clients differ in it, and it changes only after a failure.
    std::uint64_t copy_choice_;
};

} // namespace troupe::engine
