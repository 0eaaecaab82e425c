#include "tests/simulation/harness/network.hpp"

#include <fmt/core.h>

#include "tests/simulation/harness/describe.hpp"

namespace troupe::simulation {

void network::attach(std::size_t machine, listener& process) {
    if (std::exchange(silent_[machine], false)) {
        detach(machine, false);
    }
    listeners_[machine] = &process;
}

void network::detach(std::size_t machine, bool silently) {
    listeners_[machine] = nullptr;
    silent_[machine] = silently;
    for (std::size_t other = 0; other < most_machines; ++other) {
        for (lane_state& lane : links_[machine][other].lanes) {
            lane.held.clear();
        }
        if (!silently) {
            break_link(other, machine);
        }
    }
}

void network::send(std::size_t from, std::size_t to, node_id addressee, peer::packet packet) {
    link& way = links_[from][to];
    lane_state& lane = way.lanes[raw(lane_of(packet.message))];
    listener* receiver = listeners_[to];
    if (lane.cuts > 0 || silent_[to]) {
        lane.held.emplace_back(addressee, std::move(packet));
        return;
    }
    if (receiver == nullptr || receiver->id() != addressee) {
        if (way.refusal_due <= time_.now()) {
            constexpr span between_attempts = 20ms;
            way.refusal_due = time_.now() + between_attempts;
            tell_of_break(from, to, between_attempts);
        }
        return;
    }
    auto arrive = [=, this, &way, connection = way.connection, sent = std::move(packet)]() mutable {
        if (connection != way.connection) {
            return;
        }
        if (const auto* message = std::get_if<peer::region_message>(&sent.message);
            message != nullptr && time_.is_tracing()) {
            time_.note(fmt::format("m{} to m{}", from, to), describe(*message));
        }
        receiver->receive(std::move(sent));
    };
    time_.in_order(lane.order, time_.between(30us, longest_trip + way.most_delay),
                   std::move(arrive), &receiver->events);
}

void network::break_link(std::size_t from, std::size_t to) {
    link& way = links_[from][to];
    for (lane_state& lane : way.lanes) {
        lane.held.clear();
    }
    // What is on its way may arrive all the same.
    way.connection += time_.below(2);
    tell_of_break(from, to, time_.between(0us, 400us));
    if (way.lanes.front().cuts == 0 && listeners_[from] != nullptr) {
        tell_of_break(to, from, time_.between(0us, 400us));
    }
}

void network::tell_of_break(std::size_t machine, std::size_t other, span delay) {
    if (listener* told = listeners_[machine]) {
        time_.after(delay, [told, other] { told->link_broke(other); }, &told->events);
    }
}

void network::cut(std::size_t from, std::size_t to, peer::lane which) {
    ++links_[from][to].lanes[raw(which)].cuts;
}

void network::heal(std::size_t from, std::size_t to, peer::lane which) {
    lane_state& lane = links_[from][to].lanes[raw(which)];
    if (--lane.cuts == 0) {
        for (auto& [addressee, packet] : std::exchange(lane.held, {})) {
            send(from, to, addressee, std::move(packet));
        }
    }
}

void network::cut(std::size_t from, std::size_t to) {
    for (const peer::lane which : all_lanes) {
        cut(from, to, which);
    }
}

void network::heal(std::size_t from, std::size_t to) {
    for (const peer::lane which : all_lanes) {
        heal(from, to, which);
    }
}

} // namespace troupe::simulation
