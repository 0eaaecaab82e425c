// What goes wrong in a run. Each fault ends by itself.
#pragma once

#include <cstddef>
#include <vector>

#include "tests/simulation/harness/world.hpp"

namespace troupe::simulation {

class faults {
public:
    explicit faults(world& cluster) : world_(cluster), time_(cluster.time) {}

    /// Begins one, chosen at random, on that machine or around it.
    void strike(machine& victim);

    std::size_t begun() const {
        return begun_;
    }

    bool have_ended() const {
        return lasting_ == 0;
    }

private:
    /// `mend` runs after a while, now short and now long, but within `longest`.
    void for_a_while(task mend, span longest = 3s);

    // Each is false if it cannot happen now.
    bool kill(machine& victim);
    bool cut_power(machine& victim);
    bool crash_within_a_write(machine& victim);
    bool fail_a_sync(machine& victim);
    bool crash_all(machine& victim);
    bool stop(machine& victim);
    bool pause(machine& victim);
    bool isolate(machine& victim);
    bool cut_one_link(machine& victim);
    bool delay_packets(machine& victim);
    bool break_links(machine& victim);
    bool skew_clock(machine& victim);
    bool fill_disk(machine& victim);
    bool slow_disk(machine& victim);
    bool stall_disk(machine& victim);
    bool slow_loop(machine& victim);
    bool lose_store(machine& victim);
    bool doubt_store(machine& victim);
    bool wipe(machine& victim);
    bool flip_bit(machine& victim);
    bool remove(machine& victim);

    /// Two in-sync copies survive the loss of one disk, so only one machine's is harmed.
    bool may_harm(const machine& victim) const {
        return harmed_ == nullptr || harmed_ == &victim;
    }

    void sever(std::size_t from, std::size_t to, std::vector<task>& mends);

    world& world_;
    timeline& time_;
    std::size_t begun_ = 0;
    std::size_t lasting_ = 0;
    const machine* harmed_ = nullptr;
};

} // namespace troupe::simulation
