#include <boost/test/unit_test.hpp>

#include "cli/bench/command.hpp"
#include "cli/bench/dataset.hpp"
#include "cli/bench/measurement.hpp"
#include "tests/client/test_node.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/server.hpp"

namespace troupe::testing {

namespace {

struct fixture {
    std::optional<error> failure_of_bench(std::vector<std::string> workloads) {
        options.workloads = std::move(workloads);
        return failure_of([&] { run_bench(options); });
    }

    test_node server;
    client grid{{.address = server.address()}};
    bench_options options{.connection = {.address = server.address()},
                          .rows = 500,
                          .regions = 3,
                          .operations = 1000,
                          .threads = 2};
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(benchmarks, fixture)

BOOST_AUTO_TEST_CASE(every_workload_runs_and_passes_its_checks) {
    BOOST_TEST(!failure_of_bench({"load", "a", "b", "c", "d", "e", "f", "read", "update",
                                  "increment", "count", "filter", "scan"}));
    BOOST_TEST(grid.table("bench").increment("counter", "f:count", 0) == 1000);
    BOOST_TEST(!failure_of_bench({"scan", "d", "load"}));
    BOOST_TEST(grid.table("bench").count() == 500);
}

BOOST_AUTO_TEST_CASE(blocking_threads_and_a_fixed_rate_make_exactly_the_operations_asked_for) {
    options.depth = 8;
    options.batch = 1;
    for (const bool blocking : {false, true}) {
        options.blocking = blocking;
        options.rate = blocking ? std::nullopt : std::optional(1e5);
        BOOST_TEST(!failure_of_bench({"load", "f", "e", "increment"}));
        BOOST_TEST(grid.table("bench").increment("counter", "f:count", 0) == 1000);
    }
    options.rate = 1000;
    BOOST_TEST(reports(failure_of_bench({"scan"}), error_code::invalid_argument, "--rate"));
}

BOOST_AUTO_TEST_CASE(over_hbases_rpc_rows_are_read_and_checked_and_the_rest_is_refused) {
    const troupe::server node;
    options.hbase = "hbase+rpc://127.0.0.1:" + std::to_string(node.port(16000));
    BOOST_TEST(!failure_of_bench({"load", "a", "d", "f"}));
    BOOST_TEST(reports(failure_of_bench({"load"}), error_code::table_exists, "--table"));
    BOOST_TEST(reports(failure_of_bench({"e"}), error_code::invalid_argument, "--hbase"));
    client({.address = node.address()}).table("bench").remove(bench::dataset::key(0));
    BOOST_TEST(reports(failure_of_bench({"c"}), error_code::data_damaged, "0 fields"));
}

BOOST_AUTO_TEST_CASE(a_wrong_value_or_a_missing_row_is_noticed) {
    BOOST_TEST(!failure_of_bench({"load"}));
    grid.table("bench").put(bench::dataset::key(0), "f:field3", std::string(100, 'x'));
    BOOST_TEST(reports(failure_of_bench({"c"}), error_code::data_damaged, "field3"));
    BOOST_TEST(reports(failure_of_bench({"scan"}), error_code::data_damaged, "field3"));
    grid.table("bench").remove(bench::dataset::key(0));
    BOOST_TEST(reports(failure_of_bench({"count"}), error_code::data_damaged, "499 rows"));
}

BOOST_AUTO_TEST_CASE(a_users_table_is_left_alone_and_bad_options_are_named) {
    BOOST_TEST(reports(failure_of_bench({"c"}), error_code::table_not_found, "'load' first"));
    grid.create_table("bench", {"f"}).put("mine", "f:q", "v");
    BOOST_TEST(reports(failure_of_bench({"load"}), error_code::table_exists, "--table"));
    BOOST_TEST(grid.table("bench").count() == 1);
    BOOST_TEST(reports(failure_of_bench({"g"}), error_code::invalid_argument, "choose from load"));
    options.depth = 0;
    BOOST_TEST(reports(failure_of_bench({"c"}), error_code::invalid_argument, "--depth"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE(a_percentile_is_never_low_and_at_most_a_little_high) {
    bench::histogram latencies;
    for (int value = 1; value <= 100'000; ++value) {
        latencies.add(std::chrono::nanoseconds(value));
    }
    for (const double share : {0.0001, 0.5, 0.999, 1.0}) {
        const auto found = static_cast<double>(latencies.percentile(share).count());
        BOOST_TEST((found >= share * 100'000 && found <= share * 104'000));
    }
}

BOOST_AUTO_TEST_CASE(the_most_popular_of_a_thousand_ranks_is_drawn_as_often_as_zipf_says) {
    const bench::zipfian ranks(1000);
    bench::random_source random(1);
    std::vector<int> draws(1000);
    for (int draw = 0; draw < 100'000; ++draw) {
        ++draws.at(ranks.draw(random));
    }
    // The weights, each rank to the power of -0.99, add up to 7.729.
    BOOST_TEST(draws[0] / 100'000.0 == 1 / 7.729, boost::test_tools::tolerance(0.03));
    BOOST_TEST(draws[999] > 0);
}

} // namespace troupe::testing
