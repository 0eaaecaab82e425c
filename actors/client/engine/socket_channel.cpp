#include "actors/client/engine/socket_channel.hpp"

#include <random>

namespace troupe::engine {

socket_channel::socket_channel(event_loop& loop, const client_options& options,
                               link_security security)
    : nodes_(loop, options, std::move(security)), reads_(options.reads),
      copy_choice_(std::random_device()()) {}

route socket_channel::route_to(const region_descriptor& region, intent purpose) {
    const auto by = [&](node_pool::link_number link, reach copy, bool forwarded) {
        return route{region.id, copy, forwarded, link, nodes_.generation(link)};
    };
    if (region.replicas.empty()) {
        return by(nodes_.any_link(), reach::primary, false);
    }
    if (purpose == intent::read && reads_ == consistency::timeline) {
        if (const auto link = link_to_any_copy(region)) {
            return by(*link, reach::local_copy, false);
        }
    }
    // A node that was frozen must not forward, when it wakes, a write that we have since retried.
    if (const auto link = nodes_.link_to(region.primary())) {
        return by(*link, reach::local_primary, false);
    }
    return by(nodes_.any_link(), reach::primary, true);
}

std::optional<node_pool::link_number>
socket_channel::link_to_any_copy(const region_descriptor& region) {
    const std::size_t copies = region.replicas.size();
    for (std::size_t step = 0; step < copies; ++step) {
        const replica& copy = region.replicas[(copy_choice_ + raw(region.id) + step) % copies];
        if (const auto link = copy.in_sync ? nodes_.link_to(copy.node) : std::nullopt) {
            return link;
        }
    }
    return std::nullopt;
}

void socket_channel::distrust(const route& way) {
    nodes_.distrust(way.link);
    copy_choice_ += way.reach == reach::local_copy ? 1 : 0;
}

void socket_channel::call(const route& way, std::span<const operation* const> operations,
                          callback<batch_reply> reply) {
    nodes_.exchange(way.link, native::batch_view{way.region, operations, way.reach},
                    std::move(reply));
}

void socket_channel::call(const route& way, scan_request request, callback<scan_page> reply) {
    nodes_.exchange(way.link, addressed(std::move(request), way), std::move(reply));
}

void socket_channel::call(const route& way, aggregate_request request,
                          callback<aggregate_totals> reply) {
    nodes_.exchange(way.link, addressed(std::move(request), way), std::move(reply));
}

void socket_channel::call(const route& way, task_request request, callback<task_reply> reply) {
    nodes_.exchange(way.link, addressed(std::move(request), way), std::move(reply));
}

void socket_channel::call(const admin_request& request, callback<admin_reply> reply) {
    const node_pool::link_number link = nodes_.any_link();
    nodes_.exchange(
        link, request,
        callback<admin_reply>([this, link, reply = std::move(reply)](result<admin_reply> answer) {
            if (!answer.ok() && answer.error().remedy() != remedy::fix_request) {
                nodes_.shun(link);
            }
            reply(std::move(answer));
        }));
}

} // namespace troupe::engine
