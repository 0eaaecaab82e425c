#include <algorithm>
#include <ctime>

#include <boost/test/unit_test.hpp>

#include "tests/coordinator/fake_cluster.hpp"

using namespace troupe;
using namespace std::chrono_literals;

namespace {

constexpr int node_count = 1'000;

/// With `--log_level=message`, prints the processor time of each phase, the fake nodes' included.
template <class Work>
void phase(const char* name, Work work) {
    const std::clock_t start = std::clock();
    work();
    BOOST_TEST_MESSAGE(name << ": " << (std::clock() - start) * 1000 / CLOCKS_PER_SEC << " ms");
}

} // namespace

BOOST_AUTO_TEST_SUITE(scale)

BOOST_AUTO_TEST_CASE(a_thousand_nodes_and_200000_regions_are_placed_failed_over_and_balanced) {
    fake_cluster cluster(node_count, 5);
    const auto all_have_three_copies = [&] {
        return std::ranges::all_of(cluster.host.published->tables, [&](const auto& table) {
            return cluster.has_copies(table.first.text(), 3);
        });
    };
    phase("creation", [&] {
        for (int table = 0; table < 4; ++table) {
            cluster.create("t" + std::to_string(table), keys_for(50'000));
        }
        cluster.pass(3s);
    });
    for (int node = 1; node <= node_count; ++node) {
        BOOST_TEST_REQUIRE(cluster.tally(node).regions.size() <= 603);
        BOOST_TEST_REQUIRE(cluster.tally(node).primaries <= 220);
    }

    phase("100 quiet reviews", [&] {
        for (int review = 0; review < 100; ++review) {
            cluster.core->review();
        }
    });
    BOOST_TEST(cluster.host.events.empty());

    phase("failover", [&] {
        cluster.set_down(7, true);
        cluster.pass(700ms);
    });
    BOOST_TEST((cluster.tally(7).primaries == 0 && cluster.events("failover") == 1));

    phase("repair", [&] {
        cluster.run(admin::remove_node{node_id{7}});
        cluster.pass(1s);
    });
    BOOST_TEST(all_have_three_copies());

    phase("a new node's first ten seconds", [&] {
        cluster.enrol(node_count + 1);
        cluster.pass(10s);
    });
    BOOST_TEST(cluster.tally(node_count + 1).regions.size() >= 100);
}

BOOST_AUTO_TEST_SUITE_END()
