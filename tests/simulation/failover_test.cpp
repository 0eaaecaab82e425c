// Regions come back into service, and soon, in the simulation's time.
#include <boost/test/unit_test.hpp>

#include "tests/simulation/harness/host.hpp"
#include "tests/simulation/scene.hpp"

namespace troupe::simulation {

BOOST_AUTO_TEST_CASE(writes_resume_within_two_seconds_of_any_nodes_death_or_freeze) {
    for (const auto fault : {&machine::kill, &machine::cut_power, &machine::pause}) {
        for (const bool leads : {true, false}) {
            for (std::size_t victim = 0; victim < 3; ++victim) {
                scene cluster;
                const node_id primary =
                    cluster.machines[leads ? victim : (victim + 1) % 3].node()->id();
                cluster.administer(0, admin::move_region{cluster.region().id, primary}).value();
                (cluster.machines[victim].*fault)();
                const span start = cluster.time.now();
                cluster.await([&] { return !cluster.is_in_sync(cluster.machines[victim]); });
                cluster.put(2);
                BOOST_TEST((cluster.time.now() - start) / 1ms < 2000);
            }
        }
    }
}

BOOST_FIXTURE_TEST_CASE(a_busy_primary_keeps_its_region_only_while_its_pulses_last, scene) {
    const node_id busy = primary.node()->id();
    const stamp started = catalogs.contents()->nodes.at(busy).started;
    const epoch before = region().epoch;
    primary.pause();
    for (int count = 0; count < 30; ++count) {
        time.run_for(100ms);
        for (const machine* other : {&coordinator, &backup}) {
            net.send(primary.index, other->index, other->node()->id(),
                     {busy, started, 0, peer::pulse{}});
        }
    }
    BOOST_TEST((catalogs.contents()->table(the_table)->regions.front().epoch == before));
    await([&] { return !is_in_sync(primary); });
    put(2);
}

BOOST_AUTO_TEST_CASE(a_wiped_node_that_had_no_copies_is_forgotten) {
    scene cluster(1);
    const node_id before = cluster.backup.node()->id();
    cluster.backup.kill();
    cluster.backup.files = std::make_unique<memory_file_system>();
    cluster.backup.start();
    cluster.await([&] { return !cluster.catalogs.contents()->nodes.contains(before); });
    BOOST_TEST(cluster.catalogs.contents()->nodes.size() == 3U);
}

BOOST_FIXTURE_TEST_CASE(a_hold_waits_for_the_catalog_that_lists_its_change, scene) {
    net.cut(coordinator.index, primary.index, peer::lane::control);
    time.after(20ms, [this] { net.heal(coordinator.index, primary.index, peer::lane::control); });
    const std::uint64_t version = catalogs.contents()->version;
    administer(0, admin::move_region{region().id, backup.node()->id()}).value();
    BOOST_TEST(catalogs.contents()->version == version + 2);
}

BOOST_FIXTURE_TEST_CASE(a_hold_that_is_given_up_while_its_region_opens_does_not_last, scene) {
    administer(0, admin::flush{{the_table}}).value();
    primary.kill();
    primary.disk_stalled_until = time.now() + 2s;
    primary.start();
    time.run_for(200ms);
    administer(0, admin::move_region{region().id, backup.node()->id()}, 1s,
               [](const result<admin_reply>& /*outcome*/) {});
    time.run_for(200ms);
    BOOST_TEST_REQUIRE(catalogs.contents()->changes.size() == 1U);
    coordinator.kill();
    coordinator.start();
    BOOST_TEST(read() == 1);
}

BOOST_FIXTURE_TEST_CASE(a_removed_node_does_not_take_over_as_coordinator, scene) {
    // It decides to take over, and reaches the store only after its removal.
    backup.may_be_removed = true;
    backup.disk_stalled_until = time.now() + 2s;
    net.cut(coordinator.index, backup.index);
    time.run_for(1s);
    net.cut(primary.index, backup.index);
    const node_id removed = backup.node()->id();
    administer(0, admin::remove_node{removed}, 1s, [](const result<admin_reply>& /*outcome*/) {});
    await([&] { return !catalogs.contents()->nodes.contains(removed); });
    await([&] { return backup.node() == nullptr; });
    BOOST_TEST((catalogs.contents()->coordinator != removed));
}

BOOST_FIXTURE_TEST_CASE(a_node_that_is_cut_off_as_it_takes_over_is_replaced, scene) {
    const auto leads = [&] { return catalogs.contents()->coordinator == backup.node()->id(); };
    net.cut(backup.index, coordinator.index);
    time.run_for(150ms);
    net.cut(backup.index, primary.index);
    await(leads);
    time.run_for(12s);
    BOOST_TEST(!leads());
    put(2);
    BOOST_TEST(read() == 2);
}

BOOST_FIXTURE_TEST_CASE(two_nodes_without_a_link_do_not_depose_each_other, scene) {
    const epoch before = catalogs.contents()->coordinator_epoch;
    net.cut(backup.index, coordinator.index);
    time.run_for(60s);
    BOOST_TEST((catalogs.contents()->coordinator_epoch == successor(before)));
}

} // namespace troupe::simulation
