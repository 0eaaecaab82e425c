// What an operator does to a running cluster, and what it does unaided.
#include <algorithm>
#include <csignal>
#include <filesystem>
#include <set>

#include <boost/test/unit_test.hpp>

#include "tests/cluster/rows.hpp"
#include "tests/support/crew.hpp"
#include "tests/support/damage.hpp"
#include "tests/support/eventually.hpp"

using namespace troupe;
using namespace std::chrono_literals;

namespace {

constexpr std::size_t rows = 3000;
constexpr std::size_t regions = 12;

struct loaded_cluster {
    loaded_cluster() {
        load_things(user, rows, regions);
        nodes.await_settled();
    }

    bool passes_check() {
        return eventually([&] { return user.administer(admin::check{}).faults.empty(); });
    }

    cluster nodes;
    client user{{.address = nodes.node(0).address()}};
};

} // namespace

BOOST_AUTO_TEST_SUITE(operations)

BOOST_FIXTURE_TEST_CASE(a_rolling_restart_fails_no_request, loaded_cluster) {
    std::vector<std::int64_t> totals(regions);
    crew callers;
    for (std::size_t region = 0; region < regions; region += 2) {
        callers.add("counter", 2ms, [&, region] {
            const std::string row = key_of(region * rows / regions);
            if (user.table(things.text()).increment(row, "f:count") != ++totals[region]) {
                throw std::runtime_error("an increment was lost or doubled");
            }
        });
    }
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        BOOST_TEST(callers.await_steps(20) == "");
        BOOST_TEST(nodes.node(index).stop(SIGTERM).status == 0);
        BOOST_TEST(callers.await_steps(20) == "");
        nodes.node(index).start();
        nodes.await_settled();
    }
    callers.stop();
    BOOST_TEST(callers.take_failures() == std::vector<std::string>(),
               boost::test_tools::per_element());
    BOOST_TEST(holds_things(user, rows));
}

BOOST_FIXTURE_TEST_CASE(the_whole_cluster_restarts_unaided_and_two_nodes_suffice, loaded_cluster) {
    for (const int signal : {SIGKILL, SIGTERM}) {
        for (std::size_t index = 0; index < nodes.size(); ++index) {
            nodes.node(index).signal(signal);
        }
        for (std::size_t index = 0; index < nodes.size(); ++index) {
            nodes.node(index).stop(signal);
        }
        nodes.node(2).start();
        nodes.node(1).start();
        if (signal == SIGKILL) {
            BOOST_TEST(holds_things(user, rows));
        }
        nodes.node(0).start();
        nodes.await_settled();
        BOOST_TEST(holds_things(user, rows));
    }
    BOOST_TEST(passes_check());
}

BOOST_FIXTURE_TEST_CASE(a_fourth_node_takes_its_share_and_another_is_drained_removed_and_rejoins,
                        loaded_cluster) {
    const server& fourth = nodes.add_node();
    BOOST_TEST(eventually([&] {
                   return copies_on(nodes, fourth) >= 7 && primaries_on(nodes, fourth) >= 2;
               }),
               nodes.logs());

    server& first = nodes.node(0);
    BOOST_TEST(says(operate(fourth, {"remove", first.address()}), 1, "drain"));
    BOOST_TEST(says(operate(fourth, {"drain", first.address()}), 0, "is drained"));
    BOOST_TEST(copies_on(nodes, first) == 0);
    BOOST_TEST(says(operate(fourth, {"status"}), 0, "up,draining"));
    const auto has_resigned = [&] {
        return nodes.status().catalog->coordinator != nodes.id_of(first);
    };
    BOOST_TEST(eventually(has_resigned));
    BOOST_TEST(says(operate(first, {"remove", first.address()}), 0, "is removed"));
    BOOST_TEST(eventually([&] { return !first.is_running(); }));
    BOOST_TEST(eventually([&] {
        return says(operate(fourth, {"status"}), 0, "3 nodes, 1 table, 12 regions. All is well.");
    }));
    BOOST_TEST(holds_things(user, rows));

    first.start();
    BOOST_TEST(eventually([&] { return copies_on(nodes, first) > 0; }), nodes.logs());
    BOOST_TEST(passes_check());
}

BOOST_FIXTURE_TEST_CASE(a_drain_leaves_two_copies_at_least_and_can_be_cancelled, loaded_cluster) {
    const server& node = nodes.node(1);
    BOOST_TEST(says(operate(node, {"drain", "127.0.0.1"}), 1, "several nodes"));
    BOOST_TEST(says(operate(node, {"drain", node.address()}), 0, "is drained"));
    BOOST_TEST(says(operate(node, {"drain", nodes.node(2).address()}), 1, "add one first"));
    BOOST_TEST(says(operate(node, {"drain", "--cancel", node.address()}), 0, "takes copies again"));
    BOOST_TEST(eventually([&] { return primaries_on(nodes, node) > 0; }));
}

BOOST_FIXTURE_TEST_CASE(a_dead_node_is_shown_and_once_removed_its_copies_are_restored,
                        loaded_cluster) {
    const server& witness = nodes.node(0);
    nodes.node(2).stop(SIGKILL);
    BOOST_TEST(eventually([&] {
        return says(operate(witness, {"status"}), 2,
                    "1 node is down. 12 regions have too few copies in sync.");
    }));
    BOOST_TEST(says(operate(witness, {"remove", nodes.node(2).address()}), 0, "is removed"));
    const server& successor = nodes.add_node();
    BOOST_TEST(eventually([&] { return copies_on(nodes, successor) == regions; }), nodes.logs());
    BOOST_TEST(passes_check());
}

BOOST_FIXTURE_TEST_CASE(damage_is_found_by_a_check_and_repaired_from_the_other_copies,
                        loaded_cluster) {
    server& node = nodes.node(1);
    BOOST_TEST(says(operate(node, {"check"}), 0, "Checked 36 copies of 12 regions: 0 faults."));
    user.administer(admin::flush{{things}});
    std::mt19937 random(1);
    for (int count = 0; count < 6; ++count) {
        BOOST_TEST_REQUIRE(damage_a_segment(node.data(), random));
    }
    BOOST_TEST(says(operate(node, {"check", things.text()}), 2, ".segment"));
    BOOST_TEST(passes_check(), nodes.logs());
    BOOST_TEST(holds_things(user, rows));
}

BOOST_FIXTURE_TEST_CASE(a_node_whose_log_is_damaged_sets_its_files_aside_and_is_refilled,
                        loaded_cluster) {
    server& node = nodes.node(1);
    node.stop(SIGKILL);
    std::filesystem::remove_all(node.data() + "/log");
    node.start();
    BOOST_TEST(node.log().find("/damaged-") != std::string::npos);
    BOOST_TEST(eventually([&] { return copies_on(nodes, node) == regions; }), nodes.logs());
    BOOST_TEST(holds_things(user, rows));
}

BOOST_AUTO_TEST_CASE(a_table_written_under_one_prefix_spreads_over_the_nodes) {
    cluster nodes(3, "max_region_size = '64K'\nflush_size = '128K'");
    client user({.address = nodes.node(0).address()});
    load_things(user, 40'000, 1);
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        BOOST_TEST(eventually([&] { return primaries_on(nodes, nodes.node(index)) >= 2; }),
                   nodes.logs());
    }
    BOOST_TEST(holds_things(user, 40'000));
}

BOOST_AUTO_TEST_CASE(each_region_has_a_copy_in_each_zone) {
    cluster nodes(0);
    for (const char* zone : {"east", "east", "west", "north"}) {
        nodes.add_node("zone = '" + std::string(zone) + "'");
    }
    nodes.await_settled();
    client user({.address = nodes.node(0).address()});
    load_things(user, 100, 6);
    const catalog_ptr contents = nodes.await_settled().catalog;
    for (const region_descriptor& region : contents->table(things)->regions) {
        std::set<std::string> zones;
        for (const replica& copy : region.replicas) {
            zones.insert(contents->nodes.at(copy.node).zone);
        }
        BOOST_TEST(zones.size() == 3);
    }
}

BOOST_AUTO_TEST_CASE(the_status_shows_that_zookeeper_is_down_or_has_lost_the_catalog) {
    zookeeper_server zookeeper;
    cluster nodes(2, {}, zookeeper);
    const auto comes_to_say = [&](int status, std::string_view text) {
        return eventually([&] { return says(operate(nodes.node(0), {"status"}), status, text); });
    };
    zookeeper.stop(SIGKILL);
    BOOST_TEST(comes_to_say(2, "2 nodes cannot reach ZooKeeper."), nodes.logs());
    zookeeper.start();
    BOOST_TEST(comes_to_say(0, "All is well."), nodes.logs());

    zookeeper.stop(SIGKILL);
    std::filesystem::remove_all(zookeeper.data());
    zookeeper.start();
    BOOST_TEST(eventually([&] { return nodes.logs().find("has lost it") != std::string::npos; }));
    BOOST_TEST(comes_to_say(2, "2 nodes cannot reach ZooKeeper."), nodes.logs());
}

BOOST_AUTO_TEST_CASE(a_single_node_has_a_status_and_a_check_but_nothing_to_drain) {
    const server single;
    client user({.address = single.address()});
    load_things(user, 100, 2);
    BOOST_TEST(says(operate(single, {"status"}), 0, "1 node, 1 table, 2 regions. All is well."));
    BOOST_TEST(says(operate(single, {"check"}), 0, "0 faults"));
    BOOST_TEST(says(operate(single, {"drain", single.address()}), 1, "not a cluster"));
    BOOST_TEST(says(operate(single, {"statsu"}), 1, "there is no command 'statsu'"));
}

BOOST_AUTO_TEST_SUITE_END()
