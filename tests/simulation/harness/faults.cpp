#include "tests/simulation/harness/faults.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include <fmt/core.h>

#include "tests/simulation/harness/host.hpp"

namespace troupe::simulation {

void faults::strike(machine& victim) {
    static constexpr std::array kinds{
        &faults::kill,          &faults::cut_power,   &faults::crash_within_a_write,
        &faults::fail_a_sync,   &faults::crash_all,   &faults::stop,
        &faults::pause,         &faults::isolate,     &faults::cut_one_link,
        &faults::delay_packets, &faults::break_links, &faults::skew_clock,
        &faults::fill_disk,     &faults::slow_disk,   &faults::stall_disk,
        &faults::slow_loop,     &faults::lose_store,  &faults::doubt_store,
        &faults::wipe,          &faults::flip_bit,    &faults::remove,
        &faults::pause,         &faults::isolate,     &faults::cut_power};
    for (bool struck = false; !struck;) {
        struck = (this->*time_.pick(kinds))(victim);
    }
    ++begun_;
}

void faults::for_a_while(task mend, span longest) {
    ++lasting_;
    time_.after(time_.between(1ms, time_.chance(30) ? longest / 8 : longest),
                [this, mend = std::move(mend)] {
                    --lasting_;
                    mend();
                });
}

bool faults::kill(machine& victim) {
    if (victim.node() == nullptr) {
        return false;
    }
    victim.kill();
    for_a_while([&victim] { victim.start(); });
    return true;
}

bool faults::cut_power(machine& victim) {
    victim.cut_power();
    // Now and then for so long that its copies are restored elsewhere.
    for_a_while([&victim] { victim.start(); }, time_.chance(1) ? 100s : 3s);
    return true;
}

bool faults::crash_within_a_write(machine& victim) {
    victim.note("will lose power within a write");
    victim.files->crash_after(time_.below(30));
    for_a_while(
        [&victim] { victim.files->crash_after(std::numeric_limits<std::uint64_t>::max()); });
    return true;
}

bool faults::fail_a_sync(machine& victim) {
    victim.note("will fail a sync");
    victim.files->fail_sync_after(time_.below(20));
    for_a_while(
        [&victim] { victim.files->fail_sync_after(std::numeric_limits<std::uint64_t>::max()); });
    return true;
}

bool faults::crash_all(machine& /*victim*/) {
    for (machine& each : world_.machines) {
        each.cut_power();
        for_a_while([&each] { each.start(); }, 1500ms);
    }
    return true;
}

bool faults::stop(machine& victim) {
    if (victim.node() == nullptr) {
        return false;
    }
    victim.stop([this, &victim] { for_a_while([&victim] { victim.start(); }); });
    return true;
}

bool faults::pause(machine& victim) {
    victim.pause();
    for_a_while([&victim] { victim.resume(); });
    return victim.node() != nullptr;
}

void faults::sever(std::size_t from, std::size_t to, std::vector<task>& mends) {
    time_.note("network", fmt::format("m{} cannot reach m{}", from, to));
    world_.net.cut(from, to);
    mends.emplace_back([=, this] {
        time_.note("network", fmt::format("m{} reaches m{} again", from, to));
        world_.net.heal(from, to);
    });
}

/// From the others, in one direction or in both.
bool faults::isolate(machine& victim) {
    const std::uint64_t directions = 1 + time_.below(3);
    std::vector<task> mends;
    for (const machine& other : world_.machines) {
        if (&other != &victim && (directions & 1) != 0) {
            sever(victim.index, other.index, mends);
        }
        if (&other != &victim && (directions & 2) != 0) {
            sever(other.index, victim.index, mends);
        }
    }
    if (time_.chance(50)) {
        ++victim.session.outages;
        mends.emplace_back([&victim] { --victim.session.outages; });
    }
    for_a_while([mends] { std::ranges::for_each(mends, &task::operator()); }, 5s);
    return true;
}

bool faults::cut_one_link(machine& victim) {
    const machine& other = time_.pick(world_.machines);
    if (&other == &victim) {
        return false;
    }
    std::vector<task> mends;
    sever(victim.index, other.index, mends);
    for_a_while(mends.front(), 5s);
    return true;
}

bool faults::delay_packets(machine& victim) {
    const auto set_delay = [this, &victim](span most) {
        victim.note(fmt::format("has its packets delayed by up to {} us", most.count()));
        for (const machine& other : world_.machines) {
            world_.net.delay(victim.index, other.index, most);
            world_.net.delay(other.index, victim.index, most);
        }
    };
    set_delay(time_.between(5ms, 700ms));
    for_a_while([set_delay] { set_delay(0us); });
    return true;
}

bool faults::break_links(machine& victim) {
    for (int count = 0; count < 20; ++count) {
        const std::size_t other = time_.pick(world_.machines).index;
        const auto [from, to] =
            time_.chance(50) ? std::pair(victim.index, other) : std::pair(other, victim.index);
        for_a_while([this, from, to] { world_.net.break_link(from, to); }, 500ms);
    }
    victim.note("has its connections broken");
    return true;
}

bool faults::skew_clock(machine& victim) {
    const span most = time_.chance(50) ? span(100ms) : span(1min);
    victim.clock_skew = std::chrono::floor<std::chrono::milliseconds>(time_.between(-most, most));
    victim.note(fmt::format("has its clock off by {} ms", victim.clock_skew.count()));
    return true;
}

bool faults::fill_disk(machine& victim) {
    victim.note("has a full disk");
    world_.has_filled_a_disk = true;
    victim.files->fill_after(time_.below(8 << 10));
    for_a_while(
        [&victim] {
            victim.note("has space again");
            victim.files->free_space();
        },
        6s);
    return true;
}

bool faults::slow_disk(machine& victim) {
    victim.note("has a slow disk");
    victim.slowest_disk = time_.between(10ms, 400ms);
    for_a_while([&victim] { victim.slowest_disk = victim.limits.disk; });
    return true;
}

bool faults::stall_disk(machine& victim) {
    victim.disk_stalled_until = time_.now() + time_.between(100ms, 6s);
    victim.note(fmt::format("has its disk stall until {} us", victim.disk_stalled_until.count()));
    return true;
}

bool faults::slow_loop(machine& victim) {
    victim.note("has a busy loop");
    victim.slowest_loop = time_.between(5ms, 900ms);
    for_a_while([&victim] { victim.slowest_loop = 50us; });
    return true;
}

bool faults::lose_store(machine& /*victim*/) {
    time_.note("store", "is down");
    for (machine& each : world_.machines) {
        ++each.session.outages;
        for_a_while([&each] { --each.session.outages; }, 5s);
    }
    return true;
}

bool faults::doubt_store(machine& /*victim*/) {
    time_.note("store", "leaves writes in doubt");
    for (machine& each : world_.machines) {
        ++each.session.doubts;
        for_a_while([&each] { --each.session.doubts; }, 5s);
    }
    return true;
}

bool faults::wipe(machine& victim) {
    if (!may_harm(victim)) {
        return false;
    }
    harmed_ = &victim;
    cut_power(victim);
    victim.note("is wiped");
    victim.files = std::make_unique<memory_file_system>();
    return true;
}

/// An operator gives up on a node that is silent, and that comes back with its data.
bool faults::remove(machine& victim) {
    if (harmed_ != nullptr || victim.node() == nullptr) {
        return false;
    }
    harmed_ = &victim;
    victim.may_be_removed = true;
    for_a_while([this, node = victim.node()->id()] {
        world_.administer(time_.below(world_.machines.size()), admin::remove_node{node}, 1s,
                          [](const result<admin_reply>& /*outcome*/) {});
    });
    return time_.chance(50) ? isolate(victim) : cut_power(victim);
}

bool faults::flip_bit(machine& victim) {
    const auto files = victim.files->sizes();
    // A damaged directory at an address that the cluster does not know is rightly refused.
    if (!may_harm(victim) || victim.may_be_removed || files.empty()) {
        return false;
    }
    const auto& [name, size] = time_.pick(files);
    if (size == 0) {
        return false;
    }
    harmed_ = &victim;
    // The end of a log file is mostly zeros that nothing reads.
    const std::uint64_t bit = time_.below(1 + time_.below(8 * size));
    victim.note(fmt::format("has bit {} of {} flipped", bit, name));
    victim.files->flip_bit(name, bit);
    if (time_.chance(50)) {
        kill(victim);
    }
    return true;
}

} // namespace troupe::simulation
