// The life of a scanner.
#include <algorithm>
#include <set>

#include <boost/test/unit_test.hpp>

#include "protocol/model/filter.hpp"
#include "tests/region/shorthand.hpp"
#include "tests/support/failure.hpp"

namespace troupe {

using namespace std::chrono_literals;

namespace {

scan_page page_of(fake_node& node, const scan_request& request) {
    return node.await(node.send<scan_page>("1000", request));
}

scanner_id open_scanner(fake_node& node, bool reversed = false) {
    const auto asked = std::make_shared<scan>(scan{.reversed = reversed});
    return page_of(node, {.open = asked, .max_rows = 1}).scanner;
}

bool is_unknown(fake_node& node, scanner_id id) {
    return reports(failure_of([&] { page_of(node, {.scanner = id, .max_rows = 0}); }),
                   error_code::unknown_scanner, "open a new one");
}

} // namespace

BOOST_AUTO_TEST_CASE(keys_that_share_a_long_prefix_come_in_order_between_writes) {
    fake_node node(one_family());
    std::set<std::string> written;
    for (const std::size_t shared : {40U, 20U, 200U}) {
        for (int number = 0; number < 100; ++number) {
            const std::string key = std::string(shared, 'p') + std::to_string(number * 37 % 100);
            node.execute(make_put(*written.insert(key).first, {{"f:q", "v"}}));
        }
        const scan_page page = page_of(node, {.open = std::make_shared<scan>()});
        BOOST_TEST(std::ranges::equal(page.rows, written, {}, &row_view::key));
    }
}

BOOST_AUTO_TEST_CASE(a_scanner_expires_unless_it_is_used) {
    fake_node node(one_family());
    fill(node, 5);
    const scanner_id used = open_scanner(node);
    const scanner_id abandoned = open_scanner(node);
    node.pass_time(59s);
    node.tick();
    BOOST_TEST(!is_unknown(node, used));
    node.pass_time(2s);
    node.tick();
    BOOST_TEST(is_unknown(node, abandoned));
    BOOST_TEST(page_of(node, {.scanner = used}).rows.size() == 4U);
    BOOST_TEST(is_unknown(node, used));
}

BOOST_AUTO_TEST_CASE(a_scanner_is_unknown_to_all_but_the_user_who_opened_it) {
    fake_node node(one_family());
    fill(node, 5);
    const auto logged_in = [](const char* user) {
        return std::make_shared<principal>(principal{user, "here", login_method::token});
    };
    const scanner_id id =
        page_of(node,
                {.open = std::make_shared<scan>(), .max_rows = 1, .principal = logged_in("ada")})
            .scanner;
    BOOST_TEST(is_unknown(node, id));
    BOOST_TEST(
        reports(failure_of([&] { page_of(node, {.scanner = id, .principal = logged_in("bob")}); }),
                error_code::unknown_scanner, ""));
    BOOST_TEST(page_of(node, {.scanner = id, .principal = logged_in("ada")}).rows.size() == 4U);
}

BOOST_AUTO_TEST_CASE(a_resting_scanner_gives_up_a_flushed_memstore_and_keeps_its_place) {
    for (const bool reversed : {false, true}) {
        fake_node node(one_family());
        fill(node, 1000);
        const scanner_id resting = open_scanner(node, reversed);
        region_resources& resources = node.store_holding("1000").resources;
        node.flush();
        resources.memstore_limit = resources.memstore_bytes;
        node.tick();
        BOOST_TEST(resources.memstore_bytes == 0U);
        const scan_page rest = page_of(node, {.scanner = resting});
        BOOST_TEST(rest.rows.size() == 999U);
        BOOST_TEST(rest.rows.begin()->key == (reversed ? "1998" : "1001"));
    }
}

BOOST_AUTO_TEST_CASE(a_page_that_finds_nothing_ends_on_time_and_says_how_far_it_came) {
    fake_node node(one_family());
    fill(node, 9000);
    const scan asked{.query = {.filter = make_filter(filters::column_prefix{"z"})}};
    const scan_page first = page_of(node, {.open = std::make_shared<scan>(asked), .max_time = 0ms});
    BOOST_TEST(first.out_of_time);
    BOOST_TEST(first.cursor == std::to_string(999 + first.rows_scanned));
    const scan_page second = page_of(node, {.scanner = first.scanner});
    BOOST_TEST(first.rows_scanned + second.rows_scanned == 9000U);
    BOOST_TEST((second.progress == scan_progress::region_ended));
}

BOOST_AUTO_TEST_CASE(an_aggregate_reads_text_as_numbers_and_counts_what_is_not_one) {
    fake_node node(one_family());
    int row = 0;
    for (const char* value : {"9007199254740993", "-2.5", "n/a", "nan", "007"}) {
        node.execute(make_put(std::to_string(++row), {{"f:q", value}, {"f:other", "1"}}));
    }
    const aggregate asked{.format = number_format::text, .column = {{"f", "q"}}};
    const aggregate_totals totals = node.await(node.send<aggregate_totals>(
        "1", aggregate_request{.aggregate = std::make_shared<aggregate>(asked)}));
    BOOST_TEST(totals.rows == 5U);
    BOOST_TEST(totals.skipped == 2U);
    BOOST_TEST(totals.minimum == -2.5L);
    BOOST_TEST(totals.maximum == 9007199254740993.0L);
    BOOST_TEST(totals.sum == 9007199254740997.5L);
}

BOOST_AUTO_TEST_CASE(aggregates_beyond_the_nodes_share_wait_their_turn) {
    fake_node node(one_family(), {.cache = 0});
    fill(node, 10);
    node.flush();
    const aggregate_request request{.aggregate = std::make_shared<aggregate>()};
    std::vector<fake_node::answer<aggregate_totals>> answers(30);
    for (auto& each : answers) {
        each = node.send<aggregate_totals>("1000", request);
    }
    const region_resources& resources = node.store_holding("1000").resources;
    BOOST_TEST(resources.aggregates == resources.most_aggregates);
    for (const auto& each : answers) {
        BOOST_TEST(node.await(each).rows == 10U);
    }
    BOOST_TEST(resources.aggregates == 0);
}

} // namespace troupe
