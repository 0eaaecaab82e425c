// Commits, stamps, nonces, limits and the slowing of writers.
#include <boost/test/unit_test.hpp>

#include "tests/region/shorthand.hpp"
#include "tests/support/failure.hpp"

namespace troupe {

using namespace std::chrono_literals;

namespace {

write put(std::string_view value) {
    return make_put("r", {{"f:q", value}});
}

std::int64_t increment(fake_node& node, nonce name = {}) {
    write asked = make_increment("r", "f:q");
    asked.nonce = name;
    return *decode_counter(node.execute(asked).cells.begin()->value);
}

bool refuses(fake_node& node, const operation& asked, error_code code, std::string_view text) {
    return reports(failure_of([&] { node.execute(asked); }), code, text);
}

/// How many of the puts, each sent at once after the other write, could not be read back.
int lost_puts(const char* versions, const write& before) {
    fake_node node(one_family({{"VERSIONS", versions}}), {.flush_size = 1 << 20});
    int lost = 0;
    for (int round = 0; round < 100'000; ++round) {
        const std::string value = encode_counter(-round);
        node.execute(before);
        node.execute(put(value));
        lost += values(node, {}) == value ? 0 : 1;
        node.step_in_background();
        node.pass_time(20us);
    }
    return lost;
}

} // namespace

BOOST_AUTO_TEST_CASE(an_uncommitted_write_is_neither_read_nor_answered) {
    fake_node node(one_family());
    node.execute(put("old"));
    node.log_syncs = false;
    const auto written = node.send(put("new"));
    node.region_holding("r").call(node_call::flush{}, {});
    node.tick();
    node.settle();
    BOOST_TEST(!written->has_value());
    BOOST_TEST(values(node) == "old");
    const scan_page page =
        node.await(node.send<scan_page>("r", scan_request{.open = std::make_shared<scan>()}));
    BOOST_TEST(page.rows.back().cells.begin()->value == "old");

    node.restart();
    BOOST_TEST(values(node) == "old");
}

BOOST_AUTO_TEST_CASE(a_condition_sees_an_uncommitted_write_and_its_answer_waits_for_it) {
    fake_node node(one_family());
    node.log_syncs = false;
    node.send(put("first"));
    write if_absent = put("second");
    if_absent.conditions.push_back(make_condition("r", "f:q", ""));
    const auto judged = node.send(if_absent);
    node.settle();
    BOOST_TEST(!judged->has_value());

    node.log_syncs = true;
    BOOST_TEST(!node.await(judged).front().value().matched);
    BOOST_TEST(values(node) == "first");
}

BOOST_AUTO_TEST_CASE(a_lesser_durability_skips_the_wait_but_not_the_log) {
    fake_node node(one_family({}, {{"DURABILITY", "SKIP_WAL"}}));
    node.log_syncs = false;
    BOOST_TEST(node.send(put("quick"))->has_value());
    BOOST_TEST(values(node) == "quick");

    write careful = put("careful");
    careful.durability = durability::fsync_wal;
    BOOST_TEST(!node.send(careful)->has_value());
    const auto behind = node.send(put("behind"));
    BOOST_TEST(!behind->has_value());

    node.log_syncs = true;
    node.await(behind);
    node.restart();
    BOOST_TEST(values(node) == "behind");
}

BOOST_AUTO_TEST_CASE(no_put_is_lost_to_a_delete_just_before_it) {
    BOOST_TEST(lost_puts("1", make_delete("r")) == 0);
}

BOOST_AUTO_TEST_CASE(no_put_is_lost_to_an_increment_just_before_it) {
    BOOST_TEST(lost_puts("1", make_increment("r", "f:q")) == 0);
}

BOOST_AUTO_TEST_CASE(each_acknowledged_put_makes_a_new_version) {
    fake_node node(one_family({{"VERSIONS", "5"}}));
    for (const char* value : {"a", "b", "c"}) {
        node.execute(put(value));
    }
    BOOST_TEST(values(node) == "c b a");
}

BOOST_AUTO_TEST_CASE(writes_keep_their_order_behind_one_that_waits) {
    fake_node node(one_family());
    const batch_request asked{.operations = {put("a"), make_delete("r"), put("b"),
                                             make_append("r", "f:q", "c"), make_delete("r"),
                                             put("d"), make_append("r", "f:q", "e")}};
    const batch_reply reply = node.await(node.send<batch_reply>("r", asked));
    BOOST_TEST(reply[3].value().cells.begin()->value == "bc");
    BOOST_TEST(values(node) == "de");
}

BOOST_AUTO_TEST_CASE(counters_do_not_drift_ahead_of_the_clock) {
    for (const char* versions : {"1", "3"}) {
        fake_node node(one_family({{"VERSIONS", versions}}));
        const stamp start = node.now();
        const batch_request asked{.operations = {1000, make_increment("r", "f:q")}};
        node.await(node.send<batch_reply>("r", asked));
        BOOST_TEST(values(node, {}) == encode_counter(1000));
        BOOST_TEST(raw(newest_stamp(node)) <= raw(node.now()));
        BOOST_TEST(raw(node.now()) - raw(start) <= 1);
    }
}

BOOST_AUTO_TEST_CASE(an_increment_passes_a_cell_from_the_future_without_moving_the_clock) {
    fake_node node(one_family());
    const std::int64_t future = raw(node.now()) + 60'000;
    node.execute(put_at(future, encode_counter(5)));
    BOOST_TEST(increment(node) == 6);
    BOOST_TEST(raw(newest_stamp(node)) == future + 1);
    BOOST_TEST(raw(node.store_holding("r").clock.now()) == raw(node.now()));
}

BOOST_AUTO_TEST_CASE(a_clock_set_back_loses_no_write_and_holds_up_none) {
    fake_node node(one_family());
    node.execute(put("before"));
    node.set_clock_back(1h);
    const stamp start = node.now();
    node.execute(put("after"));
    BOOST_TEST(values(node) == "after");

    for (const bool flushed : {false, true}) {
        node.execute(make_delete("r"));
        node.execute(put("again"));
        BOOST_TEST(values(node) == "again");
        node.execute(make_delete("r"));
        if (flushed) {
            node.flush();
        }
        node.restart();
        node.execute(put("restarted"));
        BOOST_TEST(values(node) == "restarted");
    }
    BOOST_TEST(raw(node.now()) - raw(start) < 10);
}

BOOST_AUTO_TEST_CASE(a_clock_set_back_does_not_keep_one_stamp_and_all_its_cells_in_mind) {
    fake_node node(one_family({{"VERSIONS", "2"}}));
    node.execute(put("before"));
    node.set_clock_back(1h);
    node.pass_time(region::tick_period);
    node.tick();
    BOOST_TEST(raw(node.store_holding("r").clock.now()) > raw(newest_stamp(node)));
}

BOOST_AUTO_TEST_CASE(a_retry_gets_its_first_answer_across_restart_flush_and_split) {
    fake_node node(one_family());
    BOOST_TEST(increment(node, {7, 1}) == 1);
    BOOST_TEST(increment(node, {7, 2}) == 2);
    BOOST_TEST(increment(node, {7, 1}) == 1);
    node.restart();
    BOOST_TEST(increment(node, {7, 1}) == 1);
    node.flush();
    node.restart();
    BOOST_TEST(increment(node, {7, 2}) == 2);
    node.divide({"m"});
    BOOST_TEST(increment(node, {7, 1}) == 1);
    BOOST_TEST(increment(node, {8, 1}) == 3);
}

BOOST_AUTO_TEST_CASE(nonces_go_when_they_are_settled_old_or_too_many) {
    fake_node node(one_family());
    const region_resources& resources = node.store_holding("r").resources;
    for (std::uint64_t value = 1; value <= 10'000; ++value) {
        increment(node, {7, value, value});
    }
    BOOST_TEST(resources.nonce_bytes < resources.nonce_limit / 10);
    for (std::uint64_t value = 1; value <= 10'000; ++value) {
        increment(node, {8, value});
    }
    BOOST_TEST(resources.nonce_bytes <= resources.nonce_limit);
    BOOST_TEST(increment(node, {8, 9'999}) == 19'999);
    node.pass_time(11min);
    node.tick();
    BOOST_TEST(resources.nonce_bytes == 0U);
}

BOOST_AUTO_TEST_CASE(a_write_that_comes_after_its_nonce_was_settled_is_dropped) {
    fake_node node(one_family());
    for (std::uint64_t value = 1; value <= 1'000; ++value) {
        increment(node, {7, value, value});
    }
    write late = put("late");
    late.nonce = {7, 5, 5};
    BOOST_TEST(refuses(node, late, error_code::invalid_argument, "settled"));
    node.flush();
    node.restart();
    BOOST_TEST(refuses(node, late, error_code::invalid_argument, "settled"));
    BOOST_TEST(increment(node, {7, 1'000, 1'000}) == 1'000);
}

BOOST_AUTO_TEST_CASE(a_read_only_table_refuses_writes_and_serves_reads) {
    fake_node node(one_family());
    node.execute(put("kept"));
    node.alter(one_family({}, {{"READONLY", "true"}}));
    BOOST_TEST(refuses(node, put("new"), error_code::table_read_only, "READONLY"));
    BOOST_TEST(refuses(node, make_delete("r"), error_code::table_read_only, "READONLY"));
    BOOST_TEST(values(node) == "kept");
}

BOOST_AUTO_TEST_CASE(limits_are_refused_by_name_and_nothing_is_half_written) {
    fake_node node(one_family(), {.limits = {.max_cell_size = 1000, .max_request_size = 2500}});
    const std::string most(999, 'v');
    BOOST_TEST(node.execute(make_put(std::string(32'767, 'k'), {{"f:q", most}})).matched);
    BOOST_TEST(refuses(node, make_get(std::string(32'768, 'k')), error_code::too_large, "32767"));
    BOOST_TEST(refuses(node, make_get(""), error_code::invalid_argument, "empty"));
    BOOST_TEST(refuses(node, put_at(-1, "v"), error_code::invalid_argument, "negative"));
    BOOST_TEST(refuses(node, make_put("r", {{"f:a", "v"}, {"f:b", most + 'v'}}),
                       error_code::too_large, "max_cell_size"));
    BOOST_TEST(refuses(node, make_put("r", {{"f:a", "v"}, {"g:b", "v"}}),
                       error_code::family_not_found, "which has 'f'"));
    node.divide({"s"});
    write straddling = put("v");
    straddling.mutations.push_back(make_delete("t").mutations.front());
    BOOST_TEST(refuses(node, straddling, error_code::wrong_region, "share a region"));
    BOOST_TEST(values(node).empty());

    node.execute(make_put("r", {{"f:a", most}, {"f:b", most}, {"f:c", most}}));
    BOOST_TEST(refuses(node, make_append("r", "f:a", "v"), error_code::too_large, "max_cell_size"));
    BOOST_TEST(refuses(node, make_increment("r", "f:a"), error_code::invalid_argument, "8 bytes"));
    BOOST_TEST(refuses(node, make_get("r"), error_code::too_large, "partial rows"));
}

BOOST_AUTO_TEST_CASE(a_batch_larger_than_the_memstores_is_slowed_and_not_refused) {
    constexpr std::size_t limit = 1 << 20;
    fake_node node(one_family(), {.memstore_limit = limit});
    batch_request asked;
    for (int row = 0; row < 20'000; ++row) {
        asked.operations.emplace_back(
            make_put(std::to_string(row), {{"f:q", std::string(300, 'v')}}));
    }
    const auto written = node.send<batch_reply>("0", std::move(asked));
    std::size_t most = 0;
    for (; !*written; node.step()) {
        most = std::max<std::size_t>(most, node.store_holding("0").resources.memstore_bytes);
    }
    BOOST_TEST(most < limit + (limit / 4));
    BOOST_TEST(std::ranges::all_of(node.await(written), &result<outcome>::ok));
}

BOOST_AUTO_TEST_CASE(a_large_batch_of_cold_rows_fetches_few_blocks_at_a_time) {
    fake_node node(one_family({{"BLOCKSIZE", "1024"}}), {.cache = 0});
    fill(node, 2000);
    node.flush();
    batch_request asked;
    for (int row = 1000; row < 3000; row += 2) {
        asked.operations.emplace_back(make_get(std::to_string(row)));
        asked.operations.emplace_back(make_append(std::to_string(row + 1), "f:q", "w"));
    }
    const auto served = node.send<batch_reply>("1000", std::move(asked));
    std::size_t most = 0;
    for (; !*served; node.step()) {
        most = std::max<std::size_t>(most, node.store_holding("1000").resources.fetches);
    }
    BOOST_TEST(most == 128U);
    BOOST_TEST(std::ranges::all_of(node.await(served), [](const result<outcome>& each) {
        return each.value().cells.begin()->value.starts_with(std::string(100, 'v'));
    }));
}

} // namespace troupe
