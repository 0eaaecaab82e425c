#include "actors/coordinator/node_calls.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace troupe {

using namespace std::chrono_literals;

void throw_failure(const error& failure) {
    if (failure.is_passing()) {
        throw setback(failure);
    }
    throw error(failure);
}

job<> persist(coordination& shared, std::function<job<>()> attempt) {
    std::optional<steady_time> deadline;
    for (int attempts = 1;; ++attempts) {
        try {
            co_await attempt();
            co_return;
        } catch (const setback& failure) {
            deadline = deadline.value_or(shared.now() + 10s);
            if (attempts > 3 && shared.now() >= *deadline) {
                throw error(error_code::unavailable, failure.what());
            }
        }
        co_await pause(shared.jobs, shared.cluster, std::min(attempts * attempts * 10ms, 500ms));
        shared.check_running();
    }
}

void node_calls::send(node_id node, node_request request) {
    shared_.cluster.call(node, std::move(request), replies_.expect());
}

job<> node_calls::wait(std::optional<std::chrono::seconds> limit) {
    if (limit && !shared_.keeper.is_single_node()) {
        const error late(error_code::timed_out,
                         fmt::format("a node did not answer within {} s", limit->count()));
        shared_.cluster.after(*limit, replies_.give_up(late));
    }
    co_await replies_.settled();
}

std::vector<node_id> working_copies(const coordination& shared, const region_descriptor& region) {
    std::vector<node_id> nodes{region.primary()};
    for (const replica& copy : region.replicas) {
        if (copy.node != region.primary() && shared.nodes.is_sound(copy, region.id) &&
            !shared.nodes.of(copy.node).leaving) {
            nodes.push_back(copy.node);
        }
    }
    return nodes;
}

job<std::optional<error>> flush_copies(coordination& shared, std::vector<region_id> regions) {
    node_calls flushes(shared);
    std::size_t sent = 0;
    for (const region_id region : regions) {
        if (const std::optional<region_place> place = shared.keeper.regions().find(region)) {
            for (const node_id node : working_copies(shared, place->region())) {
                flushes.send(node, node_call::flush{region});
                ++sent;
            }
        }
    }
    co_await flushes.wait(30s);
    for (std::size_t index = 0; index < sent; ++index) {
        if (!flushes[index].ok()) {
            co_return flushes[index].error();
        }
    }
    co_return std::nullopt;
}

} // namespace troupe
