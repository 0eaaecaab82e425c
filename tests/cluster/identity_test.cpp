// Which data directories may serve in which cluster.
#include <csignal>
#include <filesystem>

#include <boost/test/unit_test.hpp>

#include "tests/cluster/rows.hpp"
#include "tests/support/eventually.hpp"

using namespace troupe;

namespace {

/// What the node said as it refused to start.
std::string refusal_of(server& node) {
    try {
        node.start();
        return {};
    } catch (const std::runtime_error& refused) {
        BOOST_TEST_MESSAGE(refused.what());
        return refused.what();
    }
}

void swap_directories(const server& left, const server& right) {
    const std::string aside = left.data() + "-aside";
    std::filesystem::rename(left.data(), aside);
    std::filesystem::rename(right.data(), left.data());
    std::filesystem::rename(aside, right.data());
}

bool holds_things_at(const server& node, std::size_t rows) {
    client reader({.address = node.address()});
    return holds_things(reader, rows);
}

void load_things_at(const server& node, std::size_t rows) {
    client writer({.address = node.address()});
    load_things(writer, rows, 3);
}

} // namespace

BOOST_AUTO_TEST_SUITE(identity)

BOOST_AUTO_TEST_CASE(a_single_nodes_directory_becomes_the_first_node_and_is_then_copied) {
    server single;
    load_things_at(single, 1000);
    single.stop(SIGKILL);

    cluster nodes(0);
    single.configure(nodes.settings());
    single.start();
    BOOST_TEST(holds_things_at(single, 1000));
    nodes.add_node();
    nodes.add_node();
    BOOST_TEST_REQUIRE(eventually([&] {
                           return copies_on(nodes, nodes.node(0)) == 3 &&
                                  copies_on(nodes, nodes.node(1)) == 3;
                       }),
                       nodes.logs());
    single.stop(SIGKILL);
    BOOST_TEST(holds_things_at(nodes.node(0), 1000));
}

BOOST_AUTO_TEST_CASE(a_directory_serves_in_its_own_cluster_and_nowhere_else) {
    cluster own(1);
    const cluster other(1);
    server& node = own.node(0);
    load_things_at(node, 100);
    node.stop(SIGTERM);
    for (const std::string& settings : {other.settings(), cluster(0).settings(), std::string()}) {
        node.configure(settings);
        BOOST_TEST(refusal_of(node).find("cluster") != std::string::npos);
    }
    node.configure(own.settings());
    node.start();
    BOOST_TEST(holds_things_at(node, 100));
}

BOOST_AUTO_TEST_CASE(a_single_node_with_tables_cannot_join_a_running_cluster) {
    const cluster nodes(1);
    server single;
    load_things_at(single, 100);
    single.stop(SIGTERM);
    single.configure(nodes.settings());
    BOOST_TEST(refusal_of(single).find("cluster") != std::string::npos);
    single.configure({});
    single.start();
    BOOST_TEST(holds_things_at(single, 100));
}

BOOST_AUTO_TEST_CASE(two_nodes_whose_directories_are_swapped_have_only_changed_addresses) {
    cluster nodes;
    load_things_at(nodes.node(0), 100);
    const node_id first = nodes.id_of(nodes.node(0));
    nodes.node(0).stop(SIGKILL);
    nodes.node(1).stop(SIGKILL);
    swap_directories(nodes.node(0), nodes.node(1));
    nodes.node(0).start();
    nodes.node(1).start();
    BOOST_TEST(nodes.await_settled().nodes.size() == 3);
    BOOST_TEST((nodes.id_of(nodes.node(1)) == first));
    BOOST_TEST(holds_things_at(nodes.node(0), 100));
}

BOOST_AUTO_TEST_CASE(an_emptied_directory_joins_as_a_new_node_and_is_refilled) {
    cluster nodes;
    server& wiped = nodes.node(0);
    load_things_at(wiped, 1000);
    const node_id former = nodes.id_of(wiped);
    wiped.stop(SIGKILL);
    std::filesystem::remove_all(wiped.data());
    wiped.start();
    BOOST_TEST(holds_things_at(wiped, 1000));
    BOOST_TEST((nodes.id_of(wiped) != former));
    BOOST_TEST(eventually([&] { return copies_on(nodes, wiped) == 3; }), nodes.logs());
    BOOST_TEST(eventually([&] { return !nodes.status().catalog->nodes.contains(former); }));
}

BOOST_AUTO_TEST_CASE(a_table_whose_only_copy_was_emptied_is_not_served_as_empty) {
    cluster nodes(1);
    server& wiped = nodes.node(0);
    load_things_at(wiped, 100);
    wiped.stop(SIGKILL);
    std::filesystem::remove_all(wiped.data());
    BOOST_TEST(refusal_of(wiped).find("only up-to-date copy") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(half_a_clusters_settings_are_refused) {
    const temporary_directory data;
    const auto serve = [&](std::vector<std::string> more) {
        more.insert(more.begin(), {"serve", "--data", data.path()});
        return run_troupe(more);
    };
    BOOST_TEST(says(serve({"--cluster", "a"}), 1, "needs both"));
    BOOST_TEST(says(serve({"--zone", "a"}), 1, "needs both"));
    BOOST_TEST(says(serve({"--cluster", "a", "--zookeeper", "localhost"}), 1, "connection string"));
    BOOST_TEST(says(serve({"--cluster", "a", "--zookeeper", shared_zookeeper().address(),
                           "--advertise", "localhost:1"}),
                    1, "--advertise must be"));
}

BOOST_AUTO_TEST_SUITE_END()
