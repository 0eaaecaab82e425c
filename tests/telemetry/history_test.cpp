// A node's record, its reports to other nodes, and the cluster's picture.
#include <boost/test/unit_test.hpp>

#include "actors/telemetry/history/health.hpp"
#include "tests/support/mutator.hpp"
#include "tests/telemetry/samples.hpp"

using namespace troupe;
using namespace troupe::telemetry;
using namespace std::chrono_literals;

namespace {

stamp second(std::int64_t number) {
    return stamp{1'800'000'000'000 + (number * 1000)};
}

node_record record_of(node_id node, const table_entry& table = table_split_at({})) {
    cluster_view view = view_of(table);
    view.self = node;
    return {view, second(0)};
}

/// Through the bytes, as between two nodes.
void tell(const node_record& from, cluster_picture& to) {
    const node_id node = from.view().self;
    to.take(node, decode_report(encode(from.answer(decode_question(encode(to.nodes[node].next))))));
}

std::uint64_t gets_in(const step_series& steps) {
    std::uint64_t gets = 0;
    for (const auto& [start, each] : steps) {
        gets += each.operations[raw(operation_kind::get)].latency.count();
    }
    return gets;
}

std::string story(const cluster_view& before, const cluster_view& after) {
    std::string lines;
    for (const event& change : events_between(before, after, {})) {
        lines += change.kind + ": " + change.text + "\n";
    }
    return lines;
}

} // namespace

BOOST_AUTO_TEST_SUITE(histories)

BOOST_AUTO_TEST_CASE(each_step_of_each_node_is_merged_once_however_often_it_is_asked) {
    std::array records = {record_of(first_node), record_of(second_node)};
    cluster_picture picture;
    for (int now = 1; now <= 60; ++now) {
        for (node_record& record : records) {
            record.add(gets_of("a", 10));
            record.advance(second(now));
        }
        tell(records[0], picture);
    }
    tell(records[1], picture);
    BOOST_TEST(picture.merged.series[0].size() == 12);
    BOOST_TEST(gets_in(picture.merged.series[0]) == 1200);
    BOOST_TEST(gets_in(picture.merged.series[1]) == 1200);
    BOOST_TEST(picture.merged.series[2].empty());

    const step& half_minute = picture.merged.series[1].at(second(30));
    BOOST_TEST(half_minute.nodes.at(second_node)[measure::operations] == 300);
    BOOST_TEST((half_minute.keys.loads() == std::vector<key_load>{{sample_table, "a", 600}}));
}

BOOST_AUTO_TEST_CASE(a_record_stops_growing) {
    node_record record = record_of(first_node);
    std::size_t after_a_day = 0;
    for (int quarter = 1; quarter <= 300; ++quarter) {
        harvest gathered = gets_of(numbered(quarter), 1);
        gathered.requests.slowest.resize(4);
        record.add(gathered);
        record.warn({second(0), "warning", std::string(10'000, 'w')});
        record.advance(second(quarter * 900));
        after_a_day = quarter == 200 ? encode(record.answer({})).size() : after_a_day;
    }
    BOOST_TEST(encode(record.answer({})).size() == after_a_day);
    BOOST_TEST(after_a_day < 300'000);
}

BOOST_AUTO_TEST_CASE(recording_goes_on_after_the_clock_is_set_back) {
    node_record record = record_of(first_node);
    cluster_picture picture;
    for (const int now : {5, 10, -3600, -3595}) {
        record.add(gets_of("a", 1));
        record.advance(second(now));
        tell(record, picture);
        picture.merged.trim(second(now));
    }
    BOOST_TEST(gets_in(picture.merged.series[0]) == 1);
    BOOST_TEST(picture.merged.series[0].contains(second(-3600)));
}

BOOST_AUTO_TEST_CASE(keys_of_a_region_that_has_just_split_still_find_their_table) {
    node_record record = record_of(first_node);
    table_entry split = table_split_at({"m"});
    split.regions[0].id = region_id{3};
    record.observe(view_of(split), second(1));
    record.add(gets_of("a", 5));
    record.advance(second(5));
    BOOST_TEST(record.answer({}).steps.series[0].at(second(0)).keys.loads().size() == 1);
}

BOOST_AUTO_TEST_CASE(a_damaged_report_is_refused_or_harmless) {
    node_record record = record_of(first_node);
    harvest gathered = gets_of("row", 3);
    gathered.requests.keys.keys.push_back({region_id{1}, "rows", true});
    gathered.requests.slowest.push_back({.region = region_id{1}, .row = "row"});
    record.add(gathered);
    record.warn({second(1), "warning", "text"});
    record.advance(second(5));
    const std::string whole = encode(record.answer({}));
    BOOST_TEST(decode_report(whole).notices.slow.at(0).table == "t");

    const std::string keys = record.answer({}).steps.series[0].begin()->second.keys.bytes();
    mutator damage(1);
    int refused = 0;
    for (int round = 0; round < 3000; ++round) {
        cluster_picture picture;
        const auto taken = attempt([&] {
            picture.take(first_node, decode_report(damage(whole)));
            picture.take(second_node, decode_report(whole));
            return done{};
        });
        refused += taken.ok() ? 0 : 1;
        refused += attempt([&] { return key_profile::checked(damage(keys)); }).ok() ? 0 : 1;
    }
    BOOST_TEST((refused > 1000 && refused < 6000));
}

BOOST_AUTO_TEST_CASE(splits_and_merges_are_told_from_the_catalogs) {
    const cluster_view whole = view_of(table_split_at({"g"}));
    const cluster_view split = view_of(table_split_at({"g", "m\xff"}));
    BOOST_TEST(story(whole, whole).empty());
    BOOST_TEST(story(whole, split) == "split: Region 2 of t split at 'm\\xFF'\n");
    BOOST_TEST(story(split, whole) ==
               "merge: The regions of t that met at 'm\\xFF' merged into region 2\n");
}

BOOST_AUTO_TEST_CASE(a_new_primary_is_a_move_unless_the_old_one_has_failed) {
    const table_entry before = table_split_at({"g", "m"});
    table_entry after = before;
    std::swap(after.regions[0].replicas[0], after.regions[0].replicas[1]);
    BOOST_TEST(story(view_of(before), view_of(after)) ==
               "move: Region 1 of t moved from n1:7710 to n2:7710\n");

    std::swap(after.regions[2].replicas[0], after.regions[2].replicas[1]);
    BOOST_TEST(story(view_of(before), view_of(after, {first_node})) ==
               "down: n1:7710 stopped answering\n"
               "failover: 2 regions of t failed over from n1:7710 to n2:7710\n");
}

BOOST_AUTO_TEST_CASE(regions_are_judged_by_heartbeats_the_catalog_and_statuses) {
    table_entry table = table_split_at({"g", "m"});
    cluster_picture picture;
    const auto counts = [&](std::set<node_id> silent) {
        const health_counts found =
            health_judge(view_of(table, std::move(silent)), picture).of_all();
        return fmt::format("{} unavailable, {} short", found.unavailable, found.under_replicated);
    };
    BOOST_TEST(counts({}) == "0 unavailable, 0 short");
    BOOST_TEST(counts({second_node}) == "0 unavailable, 3 short");
    BOOST_TEST(counts({first_node}) == "3 unavailable, 3 short");

    table.regions[0].replicas[2].in_sync = false;
    picture.take(first_node, node_status{.regions = {{.id = region_id{2}, .serving = false}}}, {});
    picture.take(third_node, node_status{.regions = {{.id = region_id{3}, .whole = false}}}, {});
    BOOST_TEST(counts({}) == "1 unavailable, 2 short");
    table.enabled = false;
    BOOST_TEST(counts({}) == "0 unavailable, 2 short");
}

BOOST_AUTO_TEST_CASE(a_region_s_rates_come_from_two_statuses) {
    cluster_picture picture;
    const std::chrono::steady_clock::time_point start;
    picture.take(first_node, node_status{.regions = {{.id = region_id{1}, .reads = 100}}}, start);
    BOOST_TEST(!picture.copy(first_node, region_id{1})->reads_per_second);
    picture.take(first_node, node_status{.regions = {{.id = region_id{1}, .reads = 160}}},
                 start + 2s);
    BOOST_TEST(picture.copy(first_node, region_id{1})->reads_per_second.value() == 30);
    picture.forget_statuses();
    BOOST_TEST(picture.copy(first_node, region_id{1}) == nullptr);
}

BOOST_AUTO_TEST_SUITE_END()
