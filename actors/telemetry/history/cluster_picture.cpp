#include "actors/telemetry/history/cluster_picture.hpp"

#include <utility>

namespace troupe::telemetry {

namespace {

void forget_status(node_picture& node) {
    node.status.reset();
    node.copies = {};
}

} // namespace

void cluster_picture::take(node_id from, report told) {
    for (std::size_t index = 0; index < spans.size(); ++index) {
        for (const auto& [start, added] : told.steps.series[index]) {
            merged.series[index][start].merge(added);
        }
    }
    node_picture& node = nodes[from];
    node.started = told.started;
    node.next = told.next;
    node.notices = std::move(told.notices);
    node.peers = std::move(told.peers);
}

void cluster_picture::take(node_id from, node_status status,
                           std::chrono::steady_clock::time_point now) {
    node_picture& node = nodes[from];
    const std::chrono::duration<double> passed = now - std::exchange(node.status_time, now);
    const auto rate = [passed](std::uint64_t before, std::uint64_t after) {
        // A copy that has been opened anew counts from zero.
        return static_cast<double>(after >= before ? after - before : after) / passed.count();
    };
    const auto former = std::exchange(node.copies, {});
    for (region_status& region : std::exchange(status.regions, {})) {
        copy_picture& copy = node.copies[region.id];
        if (const auto known = former.find(region.id); known != former.end()) {
            copy.reads_per_second = rate(known->second.status.reads, region.reads);
            copy.writes_per_second = rate(known->second.status.writes, region.writes);
        }
        region.files = std::vector<stored_file>();
        copy.status = std::move(region);
    }
    node.status = std::move(status);
}

void cluster_picture::follow(const cluster_view& view) {
    std::erase_if(nodes, [&view](const auto& node) {
        return node.first != view.self && !view.catalog->nodes.contains(node.first);
    });
    for (auto& [id, node] : nodes) {
        if (view.silent.contains(id)) {
            forget_status(node);
        }
    }
}

void cluster_picture::forget_statuses() {
    for (auto& [id, node] : nodes) {
        forget_status(node);
    }
}

const copy_picture* cluster_picture::copy(node_id node, region_id region) const {
    const auto holder = nodes.find(node);
    if (holder == nodes.end()) {
        return nullptr;
    }
    const auto found = holder->second.copies.find(region);
    return found != holder->second.copies.end() ? &found->second : nullptr;
}

std::vector<node_id> members(const cluster_view& view) {
    std::vector<node_id> all;
    all.reserve(view.catalog->nodes.size());
    for (const auto& [id, node] : view.catalog->nodes) {
        all.push_back(id);
    }
    return all.empty() ? std::vector{view.self} : all;
}

} // namespace troupe::telemetry
