#include "tests/simulation/scene.hpp"

#include <algorithm>

#include "tests/simulation/harness/host.hpp"
#include "tests/simulation/harness/rows.hpp"

namespace troupe::simulation {

scene::scene(std::size_t copies)
    : world(1), coordinator(found_with(copies)), primary(machines[1]), backup(machines[2]) {
    administer(0, admin::set_switch{cluster_switch::balancer, false}).value();
    administer(0, admin::move_region{region().id, primary.node()->id()}).value();
    put(1);
    await_recovery();
}

machine& scene::found_with(std::size_t copies) {
    found(3, {.flush = 1 << 20, .history = 1 << 20}, {}, copies);
    return machines[0];
}

scene::pending scene::send(const machine& to, operation asked) {
    auto answer = std::make_shared<pending::element_type>();
    execute(
        to.index,
        {.region = region().id, .operations = {std::move(asked)}, .reach = reach::local_primary},
        10s, [answer](const result<batch_reply>& reply) {
            *answer = reply.ok() ? reply.value().front() : reply.error();
        });
    return answer;
}

result<outcome> scene::call(const machine& to, operation asked) {
    const pending answer = send(to, std::move(asked));
    await([&] { return answer->has_value(); });
    return **answer;
}

outcome scene::insist(const operation& asked) {
    result<outcome> answer;
    await([&] { return (answer = call(leader(), asked)).ok(); });
    return answer.value();
}

std::optional<std::int64_t> scene::read_on(const machine& from) {
    const result<outcome> answer = call(from, get{"r"});
    return answer.ok() ? std::optional(number_in(answer.value().cells)) : std::nullopt;
}

std::int64_t scene::read() {
    return number_in(insist(get{"r"}).cells);
}

void scene::put(std::int64_t number) {
    insist(put_number("r", number));
}

void scene::await(const std::function<bool()>& condition) {
    if (!time.run_until(condition, 20s, 100us)) {
        throw violation("what the scenario waits for has not happened");
    }
}

bool scene::is_in_sync(const machine& place) {
    return std::ranges::any_of(region().replicas, [&](const replica& copy) {
        return copy.in_sync && &machine_of(copy.node) == &place;
    });
}

void scene::isolate(machine& place) {
    ++place.session.outages;
    for (const machine& other : machines) {
        net.cut(place.index, other.index);
        net.cut(other.index, place.index);
    }
}

void scene::rejoin(machine& place) {
    --place.session.outages;
    for (const machine& other : machines) {
        net.break_link(place.index, other.index);
        net.heal(place.index, other.index);
        net.heal(other.index, place.index);
    }
}

} // namespace troupe::simulation
