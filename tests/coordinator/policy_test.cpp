#include <algorithm>

#include <boost/test/unit_test.hpp>

#include "tests/coordinator/fake_cluster.hpp"

using namespace troupe;
using namespace std::chrono_literals;

namespace {

bool is_at_rest(fake_cluster& cluster) {
    const std::size_t events = cluster.host.events.size();
    cluster.pass(5min);
    return cluster.host.events.size() == events;
}

void spread_traffic(fake_cluster& cluster, std::uint64_t each_row) {
    cluster.reports_traffic = true;
    for (const std::string& key : keys_for(65)) {
        cluster.host.traffic["user" + key] = each_row;
    }
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(balancing, three_nodes)

BOOST_AUTO_TEST_CASE(a_fourth_node_takes_its_share_of_copies_and_primaries) {
    create("t", keys_for(40));
    BOOST_TEST(is_at_rest(*this));
    enrol(4);
    pass(15s);
    BOOST_TEST((tally(4).regions.size() >= 27 && tally(4).primaries >= 9 && has_copies("t", 3)));
    BOOST_TEST(events("move") <= 42);
    BOOST_TEST(is_at_rest(*this));
}

BOOST_AUTO_TEST_CASE(the_switch_stops_the_balancer) {
    create("t", keys_for(12));
    run(admin::set_switch{cluster_switch::balancer, false});
    enrol(4);
    BOOST_TEST((!std::get<bool>(run(admin::balance{})) && is_at_rest(*this)));
    run(admin::set_switch{cluster_switch::balancer, true});
    BOOST_TEST(std::get<bool>(run(admin::balance{})));
    BOOST_TEST(!tally(4).regions.empty());
}

BOOST_AUTO_TEST_CASE(large_regions_are_spread_by_their_size) {
    create("t", keys_for(30), {{"COPIES", "1"}, {"MAX_FILESIZE", "10GB"}});
    for (const region_id each : std::set(tally(1).regions)) {
        report({each, 1 << 30});
    }
    pass(1min);
    for (int node = 1; node <= 3; ++node) {
        BOOST_TEST((tally(node).bytes >> 30) <= 4);
    }
    BOOST_TEST(is_at_rest(*this));
}

BOOST_AUTO_TEST_CASE(busy_primaries_are_spread_and_noise_moves_nothing) {
    create("t", keys_for(12), {{"SPLIT_ENABLED", "false"}});
    reports_traffic = true;
    for (const region_descriptor& each : entry("t").regions) {
        if (each.primary() == node_id{1}) {
            host.traffic[each.range.start] = 1000;
        }
    }
    pass(20s);
    for (int node = 1; node <= 3; ++node) {
        BOOST_TEST((tally(node).operations >= 1000 && tally(node).primaries == 4));
    }
    const std::size_t moves = events("move");
    for (int second = 0; second < 300; ++second) {
        for (auto& [row, rate] : host.traffic) {
            rate = 800 + (host.time.random() % 400);
        }
        pass(1s);
    }
    BOOST_TEST(events("move") <= moves + 1);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(splitting_by_load, three_nodes)

BOOST_AUTO_TEST_CASE(a_table_written_under_one_prefix_spreads_over_the_nodes) {
    create("t");
    spread_traffic(*this, 500);
    pass(1min);
    for (int node = 1; node <= 3; ++node) {
        BOOST_TEST(tally(node).operations >= 8000);
    }
    BOOST_TEST((entry("t").regions.size() == 8 && is_at_rest(*this)));
}

BOOST_AUTO_TEST_CASE(the_last_load_of_a_disabled_table_does_not_count) {
    create("old");
    report({.region = region("old", 0), .operations_per_second = 1'000'000});
    run(admin::disable_table{named("old")});
    create("t");
    spread_traffic(*this, 500);
    pass(10s);
    BOOST_TEST(entry("t").regions.size() > 1);
}

BOOST_AUTO_TEST_CASE(a_single_hot_row_causes_no_split_and_no_move) {
    create("t");
    reports_traffic = true;
    host.traffic["counter"] = 50'000;
    BOOST_TEST(is_at_rest(*this));
}

BOOST_AUTO_TEST_CASE(keys_that_only_rise_cause_ever_rarer_splits) {
    create("t");
    reports_traffic = true;
    const std::vector<std::string> keys = keys_for(1202);
    for (std::size_t second = 0; second < 600; ++second) {
        host.traffic = {{keys[2 * second], 20'000}, {keys[(2 * second) + 1], 20'000}};
        pass(1s);
    }
    BOOST_TEST(events("split") == 3);
}

BOOST_FIXTURE_TEST_CASE(a_single_node_never_splits_by_load, fake_cluster) {
    create("t");
    spread_traffic(*this, 5'000);
    BOOST_TEST(is_at_rest(*this));
}

BOOST_FIXTURE_TEST_CASE(a_large_region_of_one_row_is_tried_again_only_once_it_grows, fake_cluster) {
    create("t");
    fill("t", "a");
    report({region("t", 0), max_region_size + 1});
    pass(5min);
    BOOST_TEST(std::ranges::count(host.time.history, "ask") == 1);
    fill("t", "b");
    report({region("t", 0), max_region_size + 2});
    settle();
    BOOST_TEST(splits("t") == "b");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(merging, five_nodes)

BOOST_AUTO_TEST_CASE(tiny_idle_regions_merge_after_a_while_but_not_across_a_chosen_boundary) {
    create("t", {"m"});
    fill("t", "abcdwxyz");
    run(admin::split{{named("t")}, "y"});
    report({region("t", 0), max_region_size + 1});
    settle();
    reports_traffic = true;
    pass(9min);
    BOOST_TEST(splits("t") == "c m y");
    host.traffic["a"] = 50;
    pass(5min);
    host.traffic.clear();
    pass(9min);
    BOOST_TEST(splits("t") == "c m y");
    pass(2min);
    BOOST_TEST((splits("t") == "m y" && letters("t") == "abcdwxyz" && has_copies("t", 3)));
}

BOOST_FIXTURE_TEST_CASE(regions_that_are_not_tiny_stay_apart, fake_cluster) {
    create("t");
    fill("t", "abcd");
    report({region("t", 0), max_region_size + 1});
    settle();
    report({region("t", 0), max_region_size / 4});
    report({region("t", 1), 1});
    pass(11min);
    BOOST_TEST(splits("t") == "c");
    report({region("t", 0), 1});
    pass(10s);
    BOOST_TEST(splits("t") == "");
}

BOOST_AUTO_TEST_SUITE_END()
