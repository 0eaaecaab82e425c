// ZooKeeper: one catalog, replaced by compare-and-set, and each machine's way to it.
#pragma once

#include <utility>

#include "actors/coordinator/catalog_store.hpp"
#include "tests/simulation/harness/timeline.hpp"

namespace troupe::simulation {

class store {
public:
    explicit store(timeline& time) : time_(time) {}

    const catalog_ptr& contents() const {
        return contents_;
    }

    /// False if the catalog is no longer `before`.
    bool replace(const catalog_ptr& before, const catalog_ptr& next);

    task on_write = [] {};

private:
    timeline& time_;
    catalog_ptr contents_;
};

class store_session final : public catalog_store {
public:
    store_session(timeline& time, store& shared) : time_(time), store_(shared) {}

    catalog_ptr load() override;
    void compare_and_set(const catalog_ptr& before, const catalog_ptr& next) override;

    /// How long the calls since the last question have blocked their thread.
    span take_time_spent() {
        return std::exchange(spent_, {});
    }

    int outages = 0; ///< While there are any, calls fail.
    int doubts = 0; ///< While there are any, many a write times out, and lands now, later or never.

private:
    void reach();

    timeline& time_;
    store& store_;
    span spent_{};
};

} // namespace troupe::simulation
