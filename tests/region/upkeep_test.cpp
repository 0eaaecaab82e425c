// Which segments are merged and when, and where a region would split.
#include <boost/test/unit_test.hpp>

#include "actors/region/middle_key.hpp"
#include "persistence/compaction/policy.hpp"
#include "tests/region/shorthand.hpp"

namespace troupe {

using namespace std::chrono_literals;

namespace {

const family_view& family_of(fake_node& node) {
    return node.store_holding("1000").view()->families.front();
}

/// The first segment to merge, or -1 for no compaction.
int first_chosen(fake_node& node, bool quiet) {
    const auto choice = choose_compaction(family_of(node), node.now(), quiet);
    return choice ? static_cast<int>(choice->first) : -1;
}

void add_segments(fake_node& node, int count, std::size_t bytes = 10) {
    for (int added = 0; added < count; ++added) {
        node.execute(make_put("1000", {{"f:q", std::string(bytes, 'v')}}));
        node.flush();
    }
}

void go_quiet(fake_node& node) {
    for (int ticks = 0; ticks < 6; ++ticks) {
        node.tick();
        node.settle();
    }
}

} // namespace

BOOST_AUTO_TEST_CASE(a_family_without_block_cache_takes_only_room_to_spare) {
    for (const bool has_room : {true, false}) {
        fake_node node(make_schema({{"f", {{"BLOCKCACHE", "false"}}}, {"g"}}),
                       {.cache = has_room ? 200'000U : 60'000U});
        for (const char* column : {"g:q", "f:q"}) {
            node.execute(make_put("1000", {{column, std::string(40'000, 'v')}}));
            node.flush();
        }
        const auto is_cached = [&node](std::size_t family) {
            const auto view = node.store_holding("1000").view();
            return view->families[family].segments.front().source->shelf().find(0) != nullptr;
        };
        for (int starts = 0; starts < 2; ++starts) {
            BOOST_TEST(is_cached(0) == has_room);
            BOOST_TEST(node.execute(get{"1000"}).cells.span().count() == 2U);
            BOOST_TEST(is_cached(0) == has_room);
            BOOST_TEST(is_cached(1));
            node.restart();
            node.settle();
        }
    }
}

BOOST_AUTO_TEST_CASE(a_region_never_looks_empty_while_it_flushes) {
    fake_node node(one_family());
    node.execute(make_put("1000", {{"f:q", "v"}}));
    const region_gauges& gauges = *node.store_holding("1000").gauges;
    const auto flushed = fake_node::begin(node.region_holding("1000"), node_call::flush{});
    while (!*flushed) {
        BOOST_TEST(gauges.unflushed_bytes + gauges.stored_bytes > 0U);
        BOOST_REQUIRE(node.step());
    }
    BOOST_TEST(gauges.unflushed_bytes == 0U);
}

BOOST_AUTO_TEST_CASE(a_busy_region_gathers_more_segments_than_a_quiet_one) {
    fake_node node(one_family());
    add_segments(node, 2);
    BOOST_TEST(first_chosen(node, true) == -1);
    add_segments(node, 1);
    BOOST_TEST(first_chosen(node, true) == 0);
    add_segments(node, 6);
    BOOST_TEST(first_chosen(node, false) == -1);
    add_segments(node, 1);
    BOOST_TEST(first_chosen(node, false) == 0);
}

BOOST_AUTO_TEST_CASE(a_large_segment_is_not_rewritten_for_a_few_small_ones) {
    fake_node node(one_family());
    add_segments(node, 1, 3 << 20);
    add_segments(node, 3);
    BOOST_TEST(first_chosen(node, true) == 1);
    go_quiet(node);
    BOOST_TEST(family_of(node).segments.size() == 2U);
    BOOST_TEST(first_chosen(node, true) == -1);
}

BOOST_AUTO_TEST_CASE(a_busy_region_rewrites_a_large_segment_only_if_its_rows_are_written_again) {
    for (const bool same_rows : {true, false}) {
        fake_node node(one_family());
        const auto flush_rows = [&node](int first, int count, const char* suffix) {
            for (int row = first; row < first + count; ++row) {
                node.execute(make_put(std::to_string(1000 + row) + suffix,
                                      {{"f:q", std::string(100'000, 'v')}}));
            }
            node.flush();
        };
        flush_rows(0, 30, "");
        for (int segment = 0; segment < 10; ++segment) {
            BOOST_TEST(first_chosen(node, false) == -1);
            flush_rows(segment * 2, 2, same_rows ? "" : "b");
        }
        BOOST_TEST(first_chosen(node, false) == (same_rows ? 0 : 1));
    }
}

BOOST_AUTO_TEST_CASE(a_quiet_region_drops_what_has_expired) {
    fake_node node(one_family({{"TTL", "60"}}));
    add_segments(node, 1);
    BOOST_TEST(first_chosen(node, true) == -1);
    node.pass_time(61s);
    go_quiet(node);
    BOOST_TEST(family_of(node).segments.empty());
}

BOOST_AUTO_TEST_CASE(the_space_of_deleted_rows_is_given_back) {
    fake_node node(one_family());
    const auto stored = [&] { return node.store_holding("0").gauges->stored_bytes.load(); };
    for (int row = 0; row < 100; ++row) {
        node.execute(make_put(std::to_string(row), {{"f:q", std::string(100'000, 'v')}}));
    }
    node.flush();
    for (int row = 0; row < 50; ++row) {
        node.execute(make_delete(std::to_string(row)));
        if (row == 5) {
            node.flush();
            BOOST_TEST(first_chosen(node, true) == -1);
        }
    }
    node.flush();
    go_quiet(node);
    BOOST_TEST(stored() < 5'100'000U);
}

BOOST_AUTO_TEST_CASE(the_scans_of_a_queue_do_not_pass_all_that_it_ever_held) {
    fake_node node(one_family());
    std::uint64_t most_passed = 0;
    for (int item = 10'000; item < 14'000; ++item) {
        node.execute(make_put(std::to_string(item), {{"f:q", "job"}}));
        const scan_page head = node.await(node.send<scan_page>(
            "1", scan_request{.open = std::make_shared<scan>(scan{.limit = 1})}));
        BOOST_TEST_REQUIRE((*head.rows.begin()).key == std::to_string(item));
        most_passed = std::max(most_passed, head.rows_filtered);
        node.execute(make_delete(std::to_string(item)));
        node.step_in_background();
    }
    BOOST_TEST(most_passed < 1500U);
}

BOOST_AUTO_TEST_CASE(a_quiet_daughter_stops_sharing_her_parents_segment) {
    fake_node node(one_family());
    fill(node, 10);
    node.divide({"1005"});
    BOOST_TEST(family_of(node).segments.front().is_partial());
    BOOST_TEST(first_chosen(node, false) == -1);
    go_quiet(node);
    BOOST_TEST(family_of(node).segments.front().source->index().last_row == "1004");
}

BOOST_AUTO_TEST_CASE(a_table_can_switch_off_compactions_that_were_not_asked_for) {
    fake_node node(one_family({}, {{"COMPACTION_ENABLED", "false"}}));
    add_segments(node, 4);
    go_quiet(node);
    BOOST_TEST(family_of(node).segments.size() == 4U);
    node.major_compact();
    BOOST_TEST(family_of(node).segments.size() == 1U);
}

BOOST_AUTO_TEST_CASE(the_middle_key_halves_a_region_and_then_its_daughter) {
    fake_node node(one_family({{"BLOCKSIZE", "1024"}}));
    fill(node, 1000);
    BOOST_TEST(!middle_key(*node.store_holding("1000").view()));
    node.flush();
    const std::string middle = middle_key(*node.store_holding("1000").view()).value();
    BOOST_TEST(std::abs(std::stoi(middle) - 1500) <= 10);
    node.divide({middle});
    BOOST_TEST(std::abs(std::stoi(middle_key(*node.store_holding("1000").view()).value()) - 1250) <=
               15);
    BOOST_TEST(std::abs(std::stoi(middle_key(*node.store_holding("1999").view()).value()) - 1750) <=
               15);
}

// HBase's tests split this table, and then step the key's last letter back by one and on by two.
BOOST_AUTO_TEST_CASE(the_middle_key_of_all_three_letter_rows_has_neighbours_on_both_sides) {
    fake_node node(one_family());
    for (int number = 0; number < 26 * 26 * 26; ++number) {
        const auto letter = [number](int unit) {
            return static_cast<char>('a' + number / unit % 26);
        };
        const std::string row{letter(26 * 26), letter(26), letter(1)};
        node.execute(make_put(row, {{"f:", row}}));
    }
    node.flush();
    const std::string middle = middle_key(*node.store_holding("a").view()).value();
    BOOST_TEST((middle > "j" && middle < "q" && middle.back() > 'a' && middle.back() < 'y'),
               middle);
}

BOOST_AUTO_TEST_CASE(a_few_thousand_small_rows_have_a_middle_key) {
    fake_node node(one_family());
    for (int number = 1000; number < 4000; ++number) {
        node.execute(make_put(std::to_string(number), {{"f:", "v"}}));
    }
    node.flush();
    const std::string middle = middle_key(*node.store_holding("1").view()).value();
    BOOST_TEST(std::abs(std::stoi(middle) - 2500) <= 750);
}

BOOST_AUTO_TEST_CASE(one_wide_row_has_no_middle_key_and_is_split_from_its_neighbour) {
    fake_node node(one_family({{"BLOCKSIZE", "1024"}}));
    for (int column = 0; column < 100; ++column) {
        node.execute(make_put("r", {{"f:" + std::to_string(column), std::string(100, 'v')}}));
    }
    node.flush();
    BOOST_TEST(!middle_key(*node.store_holding("r").view()));
    node.execute(make_put("s", {{"f:q", "v"}}));
    node.flush();
    BOOST_TEST(middle_key(*node.store_holding("r").view()).value() == "s");
}

} // namespace troupe
