#include <algorithm>

#include <boost/test/unit_test.hpp>

#include "tests/coordinator/fake_cluster.hpp"

using namespace troupe;
using namespace std::chrono_literals;
using enum error_code;

namespace {

std::size_t zones_of(const fake_cluster& cluster, const region_descriptor& region) {
    std::set<std::string> zones;
    for (const replica& copy : region.replicas) {
        zones.insert(cluster.host.published->nodes.at(copy.node).zone);
    }
    return zones.size();
}

int holder(const fake_cluster& cluster, std::size_t copy) {
    return static_cast<int>(cluster.entry("t").regions[0].replicas.at(copy).node);
}

bool is_in_sync(const fake_cluster& cluster, int node) {
    return cluster.entry("t").regions[0].replica_on(node_numbered(node))->in_sync;
}

} // namespace

BOOST_AUTO_TEST_SUITE(placement)

BOOST_FIXTURE_TEST_CASE(a_new_table_is_spread_evenly, five_nodes) {
    create("t", keys_for(50));
    BOOST_TEST(has_copies("t", 3));
    for (int node = 1; node <= 5; ++node) {
        BOOST_TEST(tally(node).regions.size() == 30);
        BOOST_TEST((tally(node).primaries >= 9 && tally(node).primaries <= 11));
    }
}

BOOST_AUTO_TEST_CASE(copies_go_to_different_zones_and_to_a_zone_that_comes_later) {
    fake_cluster cluster(4, 2);
    cluster.create("t", keys_for(20));
    for (const region_descriptor& region : cluster.entry("t").regions) {
        BOOST_TEST(zones_of(cluster, region) == 2);
    }
    cluster.enrol(5, "2");
    cluster.pass(30s);
    BOOST_TEST(cluster.has_copies("t", 3));
    for (const region_descriptor& region : cluster.entry("t").regions) {
        BOOST_TEST(zones_of(cluster, region) == 3);
    }
    const std::size_t writes = cluster.store.writes;
    cluster.pass(5min);
    BOOST_TEST(cluster.store.writes == writes);
}

BOOST_AUTO_TEST_CASE(a_first_node_gets_copies_made_as_others_join) {
    fake_cluster cluster(1);
    cluster.create("t", keys_for(30));
    cluster.fill("t", "0a");
    cluster.enrol(2);
    cluster.pass(2s);
    BOOST_TEST(cluster.has_copies("t", 2));
    cluster.enrol(3);
    cluster.pass(10s);
    BOOST_TEST(cluster.has_copies("t", 3));
    BOOST_TEST(cluster.tally(1).primaries <= 11);
}

BOOST_FIXTURE_TEST_CASE(a_table_is_not_made_with_one_copy_while_other_nodes_are_down, three_nodes) {
    set_down(2, true);
    set_down(3, true);
    pass(1s);
    BOOST_TEST(refuses(admin::create_table{schema_of("t")}, unavailable));
    set_down(2, false);
    create("t");
    BOOST_TEST(has_copies("t", 2));
    set_down(3, false);
    pass(1s);
    BOOST_TEST(has_copies("t", 3));
}

BOOST_FIXTURE_TEST_CASE(the_number_of_copies_follows_the_attribute, five_nodes) {
    run(admin::set_switch{cluster_switch::balancer, false});
    create("t", {"m"}, {{"COPIES", "1"}});
    fill("t", "az");
    for (const std::size_t copies : {4, 2, 5, 1}) {
        run(admin::alter_table{schema_of("t", {{"COPIES", std::to_string(copies)}})});
        pass(2s);
        BOOST_TEST(has_copies("t", copies));
    }
    BOOST_TEST(letters("t") == "az");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(failover, three_nodes)

BOOST_AUTO_TEST_CASE(all_of_a_silent_node_s_regions_fail_over_in_one_write) {
    create("t", keys_for(30));
    run(admin::take_snapshot{"s", named("t")});
    set_down(2, true);
    pass(450ms);
    const std::size_t writes = store.writes;
    host.time.pass(49ms);
    BOOST_TEST(tally(2).primaries == 20);
    host.time.pass(50ms);
    core->review();
    while (tally(2).primaries == 20 && host.time.step()) {
    }
    BOOST_TEST((tally(2).primaries == 0 && store.writes == writes + 1));
    BOOST_TEST(tally(1).primaries == 30);
    BOOST_TEST(host.events.back() ==
               "failover of 20 regions from node2:7710, which is out of touch");
}

BOOST_AUTO_TEST_CASE(a_copy_that_is_not_in_sync_never_leads) {
    create("t");
    const int first = holder(*this, 0);
    const int second = holder(*this, 1);
    const int stale = holder(*this, 2);
    set_down(stale, true);
    pass(1s);
    fill("t", "a");
    set_down(first, true);
    set_down(second, true);
    set_down(stale, false);
    pass(2min);
    BOOST_TEST(primary("t") == first);
    set_down(second, false);
    pass(1s);
    BOOST_TEST((primary("t") == second && letters("t") == "a" && put("t", "b")));
}

BOOST_AUTO_TEST_CASE(an_unfit_primary_is_replaced_and_an_unfit_backup_passed_over) {
    create("t");
    host.copies_catch_up = false;
    const int sound = holder(*this, 2);
    host.nodes[node_numbered(holder(*this, 0))].unfit = {region("t", 0)};
    host.nodes[node_numbered(holder(*this, 1))].unfit = {region("t", 0)};
    pass(200ms);
    BOOST_TEST((primary("t") == sound && events("failover") == 1));
}

BOOST_AUTO_TEST_CASE(a_coordinator_that_is_cut_off_judges_nobody_and_shows_that_it_lives) {
    create("t", keys_for(3));
    host.may_judge = false;
    set_down(2, true);
    set_down(3, true);
    pass(1s);
    const std::size_t writes = store.writes;
    pass(30s);
    BOOST_TEST((tally(1).primaries == 1 && events("failover") == 0));
    BOOST_TEST((store.writes - writes >= 9 && store.writes - writes <= 10));
}

BOOST_AUTO_TEST_CASE(each_current_proposal_is_answered_and_only_a_sound_one_granted) {
    create("t");
    const auto propose = [&](const std::vector<int>& nodes, std::uint64_t age = 0) {
        const region_descriptor before = entry("t").regions[0];
        in_sync_proposal proposal{before.id, before.epoch, before.revision - age};
        std::ranges::transform(nodes, std::back_inserter(proposal.in_sync), node_numbered);
        core->report(before.primary(), {.proposals = {proposal}});
        settle();
        return entry("t").regions[0].revision > before.revision;
    };
    const int first = holder(*this, 0);
    const int second = holder(*this, 1);
    const int third = holder(*this, 2);
    host.copies_catch_up = false;
    for (const std::vector<int>& unsound :
         {std::vector{first}, {second, third}, {first, first}, {first, second, 9}}) {
        BOOST_TEST((propose(unsound) && has_copies("t", 3)));
    }
    BOOST_TEST((!propose({first, second}, 1) && has_copies("t", 3)));
    BOOST_TEST((propose({first, second}) && !is_in_sync(*this, third)));
    BOOST_TEST((propose({first, third}) && !is_in_sync(*this, second) && is_in_sync(*this, third)));
}

BOOST_AUTO_TEST_CASE(a_leaving_node_hands_its_regions_over_under_a_hold_and_gets_them_back) {
    create("t", keys_for(9));
    host.time.history.clear();
    set_leaving(2, true);
    pass(200ms);
    BOOST_TEST((tally(2).primaries == 0 && events("move") == 1 && is_tidy()));
    BOOST_TEST(std::ranges::count(host.time.history, "hold") == 3);
    set_leaving(2, false);
    pass(10s);
    BOOST_TEST((tally(2).primaries == 3 && has_copies("t", 3)));
}

BOOST_AUTO_TEST_CASE(a_leaving_node_that_answers_no_hold_loses_its_regions_all_the_same) {
    create("t", keys_for(3));
    host.time.stall("hold");
    set_leaving(2, true);
    pass(1500ms);
    BOOST_TEST((tally(2).primaries == 0 && is_tidy()));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(repair, five_nodes)

BOOST_AUTO_TEST_CASE(a_silent_node_s_copies_are_restored_after_a_minute) {
    create("t", keys_for(50));
    fill("t", "0a");
    set_down(2, true);
    pass(59s);
    BOOST_TEST(tally(2).regions.size() == 30);
    pass(5s);
    BOOST_TEST((tally(2).regions.empty() && has_copies("t", 3) && letters("t") == "0a"));
}

BOOST_AUTO_TEST_CASE(a_region_that_cannot_take_writes_gets_a_copy_at_once) {
    create("t");
    const int third = holder(*this, 2);
    set_down(holder(*this, 0), true);
    set_down(third, true);
    pass(1s);
    BOOST_TEST(put("t", "a"));
}

BOOST_AUTO_TEST_CASE(a_wiped_node_is_replaced_at_once_and_forgotten) {
    create("t", keys_for(10));
    fill("t", "0a");
    wipe(2, 6);
    pass(1s);
    BOOST_TEST((has_copies("t", 3) && letters("t") == "0a"));
    BOOST_TEST(!host.published->nodes.contains(node_id{2}));
}

BOOST_AUTO_TEST_CASE(a_node_fetches_few_copies_at_a_time) {
    create("t", keys_for(200), {{"COPIES", "2"}});
    host.copies_catch_up = false;
    run(admin::alter_table{schema_of("t")});
    pass(10s);
    BOOST_TEST(tally(1).catching_up == 8);
}

BOOST_AUTO_TEST_CASE(a_region_whose_data_is_lost_can_be_truncated) {
    create("t", {}, {{"COPIES", "1"}});
    const int only = primary("t");
    wipe(only, 6);
    pass(1s);
    BOOST_TEST(refuses(admin::remove_node{node_numbered(only)}, constraint_violated));
    run(admin::truncate_region{region("t", 0)});
    BOOST_TEST(put("t", "a"));
}

BOOST_AUTO_TEST_SUITE_END()
