#include "tests/support/crew.hpp"

#include <utility>

#include "tests/support/eventually.hpp"

namespace troupe {

void crew::add(std::string name, std::chrono::milliseconds pause, std::function<void()> step) {
    constexpr std::size_t most_failures = 20;
    member& added = members_.emplace_back();
    added.name = std::move(name);
    added.thread =
        std::jthread([this, &added, pause, step = std::move(step)](const std::stop_token& end) {
            for (; !end.stop_requested(); ++added.steps) {
                try {
                    step();
                } catch (const std::exception& failure) {
                    const std::scoped_lock lock(mutex_);
                    if (failures_.size() < most_failures) {
                        failures_.push_back(added.name + ": " + failure.what());
                    }
                }
                std::this_thread::sleep_for(pause);
            }
        });
}

std::string crew::await_steps(std::uint64_t steps) const {
    std::vector<std::uint64_t> goals;
    goals.reserve(members_.size());
    for (const member& each : members_) {
        goals.push_back(each.steps + steps);
    }
    std::string laggards;
    const bool all_there = eventually([&] {
        laggards.clear();
        for (std::size_t index = 0; index < goals.size(); ++index) {
            laggards += members_[index].steps < goals[index] ? members_[index].name + "; " : "";
        }
        return laggards.empty();
    });
    return all_there ? "" : laggards;
}

void crew::stop() {
    for (member& each : members_) {
        each.thread.request_stop();
    }
    members_.clear();
}

std::vector<std::string> crew::take_failures() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(failures_, {});
}

} // namespace troupe
