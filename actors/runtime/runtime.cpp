#include "actors/runtime/runtime.hpp"

#include <future>
#include <optional>

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/resumable.hpp>
#include <caf/scheduler/abstract_coordinator.hpp>

#include "actors/runtime/actor_home.hpp"
#include "actors/runtime/epoll_loop.hpp"
#include "actors/runtime/loop_clock.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

/// Takes the place of CAF's thread pool. Actors with no home, such as CAF's own, run on one loop.
class loop_scheduler final : public caf::scheduler::abstract_coordinator {
public:
    loop_scheduler(caf::actor_system& system, event_loop& loop, loop_clock& clock)
        : abstract_coordinator(system), home_(system, loop), clock_(clock) {}

    void enqueue(caf::resumable* actor) override {
        home_.loop().post([this, actor] { home_.run(actor); });
    }

    caf::actor_clock& clock() noexcept override {
        return clock_;
    }

    void stop() override {
        stop_actors();
        run_and_wait(home_.loop(), [this] { clock_.cancel_all(); });
    }

private:
    actor_home home_;
    loop_clock& clock_;
};

} // namespace

struct runtime::state {
    std::optional<loop_clock> clock;
    std::vector<std::unique_ptr<epoll_loop>> loops;
    caf::actor_system_config config;
    std::optional<caf::actor_system> system;
    std::vector<std::unique_ptr<actor_home>> homes;
};

runtime::runtime(std::size_t loops, std::string_view name) : state_(std::make_unique<state>()) {
    ensure(loops > 0, "a runtime has a loop");
    for (std::size_t index = 0; index < loops; ++index) {
        const std::string thread_name = std::string(name) + '-' + std::to_string(index);
        state_->loops.push_back(std::make_unique<epoll_loop>(index, thread_name));
    }
    state_->clock.emplace(loop(0));
    state_->config.module_factories.emplace_back([this](caf::actor_system& system) {
        return new loop_scheduler(system, loop(0), *state_->clock);
    });
    state_->system.emplace(state_->config);
    actor_home::release_logger();
    for (const auto& each : state_->loops) {
        state_->homes.push_back(std::make_unique<actor_home>(system(), *each));
    }
}

runtime::~runtime() {
    stop();
}

std::size_t runtime::size() const {
    return state_->loops.size();
}

event_loop& runtime::loop(std::size_t index) {
    return *state_->loops.at(index);
}

caf::actor_system& runtime::system() {
    return *state_->system;
}

actor_home& runtime::home(const event_loop& loop) {
    return *state_->homes.at(loop.index());
}

loop_meter& runtime::meter(const event_loop& loop) {
    return state_->loops.at(loop.index())->meter();
}

void runtime::stop() {
    if (!state_->system) {
        return;
    }
    for (const auto& each : state_->loops) {
        run_and_wait(*each, [&each] { each->shut(); });
    }
    for (const auto& home : state_->homes) {
        run_and_wait(home->loop(), [&home] { home->end_all(); });
    }
    state_->system.reset();
    for (const auto& each : state_->loops) {
        each->stop();
    }
}

void run_and_wait(event_loop& loop, task work) {
    ensure(!loop.is_current(), "a loop does not wait for itself");
    const auto finished = std::make_shared<std::promise<void>>();
    const std::future<void> wait = finished->get_future();
    loop.post([&work, &loop, finished] {
        work();
        loop.at_end_of_turn([finished] { finished->set_value(); });
    });
    wait.wait();
}

} // namespace troupe
