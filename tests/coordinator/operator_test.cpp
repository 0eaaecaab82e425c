#include <algorithm>

#include <boost/test/unit_test.hpp>

#include "tests/coordinator/fake_cluster.hpp"

using namespace troupe;
using namespace std::chrono_literals;
using enum error_code;

namespace {

node_id stranger_to(const fake_cluster& cluster, std::size_t index) {
    int node = 1;
    while (cluster.entry("t").regions[index].replica_on(node_numbered(node)) != nullptr) {
        ++node;
    }
    return node_numbered(node);
}

check_report check(fake_cluster& cluster) {
    return std::get<check_report>(cluster.run(admin::check{}));
}

bool finds(fake_cluster& cluster, std::string_view words) {
    const check_report report = check(cluster);
    return report.faults.size() == 1 && report.faults[0].find(words) != std::string::npos;
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(operators, five_nodes)

BOOST_AUTO_TEST_CASE(a_region_moves_to_a_backup_to_a_stranger_or_nowhere) {
    create("t");
    fill("t", "a");
    const int first = primary("t");
    run(admin::move_region{region("t", 0)});
    BOOST_TEST(primary("t") != first);

    const node_id stranger = stranger_to(*this, 0);
    for (const std::uint64_t expected : {3, 4}) {
        run(admin::move_region{region("t", 0), stranger});
        BOOST_TEST((node_numbered(primary("t")) == stranger && has_copies("t", 3)));
        BOOST_TEST(raw(entry("t").regions[0].epoch) == expected);
    }
    BOOST_TEST((letters("t") == "a" && events("move") == 3));
    BOOST_TEST(refuses(admin::move_region{region("t", 0), node_id{9}}, invalid_argument));
}

BOOST_AUTO_TEST_CASE(a_move_to_a_node_that_dies_fails_and_leaves_no_copy_behind) {
    create("t");
    const node_id stranger = stranger_to(*this, 0);
    host.copies_catch_up = false;
    const pending_reply move = send(admin::move_region{region("t", 0), stranger});
    pass(1s);
    set_down(static_cast<int>(stranger), true);
    pass(1s);
    BOOST_TEST((move->value().error().code() == unavailable && has_copies("t", 3)));
}

BOOST_AUTO_TEST_CASE(regions_on_different_nodes_are_brought_together_and_merged) {
    create("t", {"c", "m"});
    fill("t", "adz");
    run(admin::merge{{region("t", 0), region("t", 1), region("t", 2)}});
    BOOST_TEST((splits("t").empty() && letters("t") == "adz" && has_copies("t", 3)));
    BOOST_TEST((events("move") > 0 && events("merge") == 1));
}

BOOST_AUTO_TEST_CASE(a_node_is_drained_and_then_removed) {
    create("t", keys_for(50));
    run(admin::take_snapshot{"s", named("t")});
    BOOST_TEST(refuses(admin::remove_node{node_id{2}}, constraint_violated));
    run(admin::drain_node{node_id{2}});
    BOOST_CHECK_THROW(run(admin::remove_node{node_id{2}}), error);
    pass(5s);
    BOOST_TEST((tally(2).regions.empty() && has_copies("t", 3)));
    run(admin::remove_node{node_id{2}});
    BOOST_TEST(host.published->nodes.size() == 4);
}

BOOST_AUTO_TEST_CASE(a_coordinator_that_is_drained_resigns_and_can_then_be_removed) {
    create("t", keys_for(10));
    run(admin::drain_node{node_id{1}});
    pass(1s);
    BOOST_TEST_REQUIRE(raw(store.contents->coordinator) == 2);
    restart();
    pass(2s);
    run(admin::remove_node{node_id{1}});
    BOOST_TEST(has_copies("t", 3));
}

BOOST_FIXTURE_TEST_CASE(a_drain_leaves_at_least_two_copies_and_can_be_called_off, three_nodes) {
    create("t", keys_for(6));
    run(admin::drain_node{node_id{3}});
    pass(2s);
    BOOST_TEST((tally(3).regions.empty() && has_copies("t", 2)));
    BOOST_TEST(refuses(admin::drain_node{node_id{2}}, constraint_violated));
    run(admin::drain_node{node_id{3}, false});
    pass(2s);
    BOOST_TEST(has_copies("t", 3));
}

BOOST_AUTO_TEST_CASE(removing_the_dead_one_of_two_nodes_lets_the_other_take_writes) {
    fake_cluster pair(2);
    pair.create("t", {"m"});
    pair.set_down(2, true);
    pair.pass(2min);
    BOOST_TEST(!pair.put("t", "a"));
    pair.host.checks_floor = false;
    pair.run(admin::remove_node{node_id{2}});
    BOOST_TEST((pair.put("t", "a") && pair.put("t", "z")));
}

BOOST_AUTO_TEST_CASE(a_compaction_reaches_every_copy_and_outlasts_a_failover) {
    create("t");
    run(admin::compact{{named("t")}});
    BOOST_TEST(host.compacted.size() == 3);
    set_down(primary("t"), true);
    run(admin::compact{{named("t")}});
    BOOST_TEST(events("failover") == 1);
}

BOOST_AUTO_TEST_CASE(the_status_names_every_node_and_says_which_are_unreachable) {
    set_down(4, true);
    const auto status = std::get<cluster_status>(run(admin::read_status{}));
    BOOST_TEST_REQUIRE(status.nodes.size() == 5);
    BOOST_TEST((status.nodes[3].id == node_id{4} && !status.nodes[3].reachable));
    BOOST_TEST((status.nodes[4].id == node_id{5} && status.nodes[4].version == "fake"));
}

BOOST_AUTO_TEST_CASE(a_check_finds_a_different_a_damaged_and_a_missing_copy) {
    create("t", {"m"});
    fill("t", "az");
    run(admin::take_snapshot{"s", named("t")});
    host.busy_inspections = 7;
    const check_report clean = check(*this);
    BOOST_TEST((clean.regions == 4 && clean.copies == 12 && clean.faults.empty()));

    run(admin::drop_snapshot{"s"});
    run(admin::merge{{region("t", 0), region("t", 1)}});
    const node_id backup = entry("t").regions[0].replicas[1].node;
    row_set& rows = host.nodes[backup].copies[region("t", 0)].logged;
    rows.insert("stray");
    BOOST_TEST(finds(*this, "differs"));
    rows.insert("damage");
    BOOST_TEST(finds(*this, "segment 7"));
    set_down(static_cast<int>(backup), true);
    BOOST_TEST(finds(*this, "only 2 of 3"));
}

BOOST_AUTO_TEST_CASE(a_check_follows_a_split) {
    create("t");
    host.time.stall("ask");
    const pending_reply checked = send(admin::check{named("t")});
    run(admin::split{{named("t")}, "m"});
    host.time.resume();
    const auto report = std::get<check_report>(await(checked));
    BOOST_TEST((report.regions == 2 && report.faults.empty()));
}

BOOST_FIXTURE_TEST_CASE(a_single_node_refuses_what_needs_a_cluster, fake_cluster) {
    create("t");
    BOOST_TEST(refuses(admin::drain_node{}, invalid_argument));
    BOOST_TEST(refuses(admin::remove_node{}, invalid_argument));
    BOOST_TEST(check(*this).copies == 1);
}

BOOST_AUTO_TEST_SUITE_END()
