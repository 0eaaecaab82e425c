// Changes sent to other clusters and to Kafka.
#include <cstdlib>
#include <sstream>

#include <absl/strings/escaping.h>
#include <boost/json/parse.hpp>
#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "actors/client/subscription.hpp"
#include "protocol/model/feed_peer.hpp"
#include "tests/feed/fed_table.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/mutator.hpp"

namespace troupe {

namespace {

using namespace std::chrono_literals;

struct site {
    bool comes_to_hold(const std::string& row, const std::optional<std::string>& value) const {
        return eventually([&] { return table.get(row, "f:q") == value; });
    }

    bool comes_to_show(const std::string& path, std::string_view text) const {
        return eventually([&] { return page_of(node, path).find(text) != std::string::npos; });
    }

    /// How many changes its own feed has, up to and with the first to that row.
    int changes_through(std::string_view row) {
        subscription feed(grid, fed, feed_start::oldest);
        int count = 0;
        BOOST_TEST(eventually([&] {
            for (const change& each : feed.next(1s)) {
                ++count;
                if (each.row == row) {
                    return true;
                }
            }
            return false;
        }));
        return count;
    }

    server node;
    client grid{{.address = node.address()}};
    table_client table = create_fed(grid);
};

/// The counts in a topic, and under the name of each kind of notice a zero for each.
number_lists consume(const std::string& broker, const std::string& topic) {
    std::istringstream lines(
        process({"/usr/bin/kcat", "-C", "-q", "-e", "-b", broker, "-t", topic}).wait().output);
    number_lists seen;
    for (std::string line; std::getline(lines, line) && line.starts_with('{');) {
        const boost::json::value message = boost::json::parse(line);
        if (message.at("kind") != "write") {
            seen[std::string(message.at("kind").as_string())].push_back(0);
            continue;
        }
        const boost::json::value& value = message.at("cells").at(0).at("value");
        std::string bytes(value.is_string() ? value.as_string() : value.at("$base64").as_string());
        BOOST_REQUIRE(value.is_string() || absl::Base64Unescape(std::string(bytes), &bytes));
        note_unless_repeated(seen[std::string(message.at("row").as_string())],
                             decode_counter(bytes).value());
    }
    return seen;
}

} // namespace

BOOST_AUTO_TEST_SUITE(peers)

BOOST_AUTO_TEST_CASE(an_address_names_native_ports_or_a_topic) {
    BOOST_TEST(peer_target::parse("a:7710,[::1]:7810").servers == "a:7710,[::1]:7810");
    BOOST_TEST(peer_target::parse("a,b:2281:/hbase").servers == "a:7810,b:7810");
    const peer_target topic = peer_target::parse("kafka://a:9092,b:9093/x.y");
    BOOST_TEST((topic.servers == "a:9092,b:9093" && topic.topic == "x.y"));
    for (const char* bad : {"", "a", "a:0", "a:70000", "a:1,", "kafka://a:1", "kafka://a:1/x y",
                            "kafka://me:secret@a:1/x", "http://a:1", "a:65535:/hbase"}) {
        BOOST_CHECK_THROW(peer_target::parse(bad), error);
    }
    mutator damage(1);
    for (int round = 0; round < 2000; ++round) {
        const std::string address = damage(round % 2 == 0 ? "kafka://a:1,b:2/t" : "a,[::1]:1:/h");
        if (const auto read = attempt([&] { return peer_target::parse(address); }); read.ok()) {
            BOOST_TEST(peer_target::parse(read.value().servers).servers == read.value().servers);
        }
    }
}

BOOST_AUTO_TEST_CASE(two_clusters_replicate_both_ways_and_nothing_comes_back) {
    site east;
    site west;
    add_peer(east.grid, "west", west.node.address());
    add_peer(west.grid, "east", fmt::format("127.0.0.1:{}:/hbase", east.node.port(2181)));
    east.table.put("e", {{"f:q", "1"}, {"g:q", "stays"}});
    west.table.put("w", "f:q", "2");
    BOOST_TEST((west.comes_to_hold("e", "1") && east.comes_to_hold("w", "2")));
    BOOST_TEST(!west.table.get("e", "g:q"));
    BOOST_TEST((west.table.get("e").begin()->stamp == east.table.get("e").begin()->stamp));
    west.table.remove("e");
    BOOST_TEST(east.comes_to_hold("e", std::nullopt));

    // Whatever either had sent back would come before these.
    east.table.put("x", "f:q", "3");
    BOOST_TEST(west.comes_to_hold("x", "3"));
    west.table.put("last", "f:q", "4");
    BOOST_TEST(east.changes_through("last") == 5);
    BOOST_TEST(west.changes_through("last") == 5);
}

BOOST_AUTO_TEST_CASE(a_peer_gets_the_first_write_to_a_family_that_has_just_been_added) {
    site east;
    site west;
    add_peer(east.grid, "west", west.node.address());
    east.table.put("r", "f:q", "1");
    BOOST_TEST(west.comes_to_hold("r", "1"));
    for (const std::string family : {"h", "i", "j"}) {
        west.grid.administer(admin::add_family{fed, {family}});
        east.grid.administer(admin::add_family{fed, {family, {{"REPLICATION_SCOPE", "1"}}}});
        east.table.put("r", family + ":q", "first");
        east.table.put("r", "f:q", family);
        BOOST_TEST(west.comes_to_hold("r", family));
        BOOST_TEST((west.table.get("r", family + ":q") == "first"));
    }
}

BOOST_AUTO_TEST_CASE(a_peer_that_is_away_shows_its_lag_catches_up_and_is_told_of_a_gap) {
    site east;
    site west;
    shell(east.node, fmt::format("add_peer '1', CLUSTER_KEY => '{}'", west.node.address()));
    west.grid.administer(admin::disable_table{fed});
    east.table.put("r", "f:q", "1");
    BOOST_TEST(east.comes_to_show("/api/peers", R"("state":"blocked")"));
    constexpr std::string_view no_lag = "troupe_peer_lag_seconds{peer=\"1\"} 0\n";
    BOOST_TEST(page_of(east.node, "/metrics").find(no_lag) == std::string::npos);
    west.grid.administer(admin::enable_table{fed});
    BOOST_TEST(west.comes_to_hold("r", "1"));
    BOOST_TEST(east.comes_to_show("/metrics", no_lag));

    shell(east.node, "disable_peer '1'; alter 'fed', FEED_SIZE => 1");
    BOOST_TEST(east.comes_to_show("/api/peers", R"("state":"disabled")"));
    BOOST_TEST(eventually([&] {
        for (int round = 0; round < 3; ++round) {
            east.table.put("r", "f:q", "lost");
            east.grid.administer(admin::flush{{fed}});
        }
        subscription probe(east.grid, fed, feed_start::oldest);
        const auto changes = probe.next(1s);
        return changes.size() == 1 && changes.front().kind == change_kind::missed &&
               changes.front().sequence > sequence{8};
    }));
    shell(east.node, "alter 'fed', FEED_SIZE => '1GB'; enable_peer '1'");
    east.table.put("r", "f:q", "2");
    BOOST_TEST(west.comes_to_hold("r", "2"));
    BOOST_TEST(east.comes_to_show("/api/peers", R"("missed_tables":["fed"])"));
    BOOST_TEST(shell(east.node, "list_peers").find("MISSED changes of fed") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(another_cluster_gets_every_write_through_splits_merges_moves_and_kills) {
    cluster nodes;
    site west;
    client grid({.address = nodes.node(0).address()});
    create_fed(grid);
    add_peer(grid, "west", west.node.address());
    const number_lists written = count_through_faults(nodes, grid);
    subscription feed(west.grid, fed, feed_start::oldest);
    number_lists seen;
    BOOST_TEST(eventually([&] {
        for (const change& each : feed.next(100ms)) {
            note_unless_repeated(seen[std::string(each.row)],
                                 decode_counter(each.cells.begin()->value).value());
        }
        return seen == written;
    }));
    for (const auto& [row, numbers] : written) {
        BOOST_TEST(eventually([&, &row = row, &numbers = numbers] {
            return west.table.get(row, "f:count") == encode_counter(numbers.back());
        }));
    }
}

// tests/kafka/feed runs it, with a broker.
BOOST_AUTO_TEST_CASE(kafka_gets_every_write_through_splits_merges_moves_and_kills,
                     *boost::unit_test::disabled()) {
    const char* broker = ::secure_getenv("KAFKA_BROKER");
    BOOST_REQUIRE(broker != nullptr);
    cluster nodes;
    client grid({.address = nodes.node(0).address()});
    create_fed(grid);
    add_peer(grid, "bus", fmt::format("kafka://{}/changes", broker));
    const number_lists written = count_through_faults(nodes, grid);
    BOOST_TEST(eventually([&] { return consume(broker, "changes") == written; }), nodes.logs());

    constexpr std::size_t partitions = 4;
    grid.administer(admin::disable_table{fed});
    grid.administer(admin::truncate_table{fed});
    BOOST_TEST(
        eventually([&] { return consume(broker, "changes")["restarted"].size() >= partitions; }));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe
