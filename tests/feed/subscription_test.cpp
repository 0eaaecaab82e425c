// Subscriptions and `troupe tail`, against real nodes.
#include <csignal>
#include <thread>

#include <boost/json/parse.hpp>
#include <boost/test/unit_test.hpp>

#include "actors/client/subscription.hpp"
#include "tests/feed/fed_table.hpp"
#include "tests/support/eventually.hpp"

namespace troupe {

namespace {

using namespace std::chrono_literals;
using texts = std::vector<std::string>;

struct fed_node {
    command_result tail(texts arguments) const {
        arguments.insert(arguments.begin(),
                         {"tail", "fed", "--connect", node.address(), "--idle", "2"});
        return run_troupe(std::move(arguments));
    }

    server node;
    client grid{{.address = node.address()}};
    table_client table = create_fed(grid);
};

/// Up to and with `last`: the value of each write, and any restart.
texts read_until(subscription& feed, const std::string& last) {
    texts seen;
    BOOST_TEST(eventually([&] {
        for (const change& each : feed.next(1s)) {
            seen.emplace_back(each.kind == change_kind::restarted ? "restarted"
                                                                  : each.cells.begin()->value);
        }
        return !seen.empty() && seen.back() == last;
    }));
    return seen;
}

template <class Work>
bool fails_with(error_code code, const Work& work) {
    const result<done> outcome = attempt([&] {
        work();
        return done{};
    });
    return !outcome.ok() && outcome.error().code() == code;
}

} // namespace

BOOST_AUTO_TEST_SUITE(subscriptions)

BOOST_FIXTURE_TEST_CASE(one_starts_now_or_at_the_oldest_and_resumes_after_a_restart, fed_node) {
    table.put("r", "f:q", "1");
    subscription feed(grid, fed);
    table.put("r", "f:q", "2");
    BOOST_TEST(read_until(feed, "2") == texts{"2"});
    table.put("r", "f:q", "3");
    node.stop(SIGKILL);
    node.start();
    subscription resumed(grid, fed, feed.position());
    BOOST_TEST(read_until(resumed, "3") == texts{"3"});
    subscription whole(grid, fed, feed_start::oldest);
    BOOST_TEST(read_until(whole, "3") == (texts{"1", "2", "3"}));
}

BOOST_FIXTURE_TEST_CASE(one_is_told_of_a_truncation_a_restore_and_a_drop, fed_node) {
    subscription feed(grid, fed);
    table.put("r", "f:q", "1");
    read_until(feed, "1");
    grid.administer(admin::take_snapshot{"s", fed});
    grid.administer(admin::disable_table{fed});
    grid.administer(admin::truncate_table{fed});
    table.put("r", "f:q", "2");
    BOOST_TEST(read_until(feed, "2") == (texts{"restarted", "2"}));

    grid.administer(admin::disable_table{fed});
    grid.administer(admin::restore_snapshot{"s"});
    grid.administer(admin::enable_table{fed});
    table.put("r", "f:q", "3");
    BOOST_TEST(read_until(feed, "3") == (texts{"restarted", "3"}));

    grid.administer(admin::disable_table{fed});
    grid.administer(admin::drop_table{fed});
    BOOST_TEST(fails_with(error_code::table_not_found, [&] { feed.next(60s); }));
}

BOOST_FIXTURE_TEST_CASE(a_table_with_no_feed_and_a_foreign_position_are_refused, fed_node) {
    const table_name plain = grid.create_table("plain", {"f"}).name();
    BOOST_TEST(fails_with(error_code::unsupported, [&] { subscription(grid, plain).next(0s); }));
    const std::string position = subscription(grid, fed).position();
    for (const std::string& bad : {position, position.substr(0, 8), std::string("x")}) {
        BOOST_TEST(fails_with(error_code::invalid_argument,
                              [&] { subscription(grid, plain, bad).next(0s); }));
    }
}

BOOST_FIXTURE_TEST_CASE(tail_prints_json_resumes_and_says_what_it_has_missed, fed_node) {
    const temporary_directory folder;
    const std::string position = folder.path() + "/position";
    table.put("r\xff", "f:q", "say \"1\"");
    const command_result first = tail({"--from-start", "--position", position});
    BOOST_TEST_REQUIRE(first.status == 0, first.output);
    const boost::json::value printed = boost::json::parse(first.output);
    BOOST_TEST(printed.at("row").at("$base64").as_string() == "cv8=");
    BOOST_TEST(printed.at("cells").at(0).at("value").as_string() == "say \"1\"");

    table.remove("r\xff");
    const boost::json::value second = boost::json::parse(tail({"--position", position}).output);
    BOOST_TEST(second.at("cells").at(0).at("type").as_string() == "delete_family");

    table.put("r", "f:q", "lost");
    shell(node, "alter 'fed', FEED_SIZE => 1; flush 'fed'");
    BOOST_TEST(eventually([&] {
        subscription probe(grid, fed, feed_start::oldest);
        const auto changes = probe.next(1s);
        return !changes.empty() && changes.front().kind == change_kind::missed;
    }));
    const command_result late = tail({"--position", position});
    BOOST_TEST((late.status == 2 && late.output.find(R"("kind":"missed")") != std::string::npos));
}

BOOST_AUTO_TEST_CASE(one_sees_each_write_once_through_splits_merges_moves_and_kills) {
    cluster nodes;
    client grid({.address = nodes.node(0).address()});
    create_fed(grid);
    subscription feed(grid, fed);
    number_lists seen;
    const auto read = [&] {
        for (const change& each : feed.next(100ms)) {
            seen[std::string(each.row)].push_back(
                each.cells.empty() ? -1 : decode_counter(each.cells.begin()->value).value());
        }
        return done{};
    };
    std::jthread reader([&](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            attempt(read);
        }
    });
    const number_lists written = count_through_faults(nodes, grid);
    reader = {};
    BOOST_TEST(eventually([&] {
        read();
        return seen == written;
    }));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe
