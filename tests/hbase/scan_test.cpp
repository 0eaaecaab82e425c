#include <boost/test/unit_test.hpp>

#include "actors/gateway/hbase/scanner_table.hpp"
#include "tests/hbase/served_node.hpp"
#include "tests/support/failure.hpp"

namespace troupe::testing {
namespace {

struct filled_node : served_node {
    filled_node() {
        for (const char* row : {"a", "b", "c"}) {
            put(row, "x", "1");
            put(row, "y", "2");
        }
    }

    /// As the Java client does, which takes partial rows and heartbeats.
    message opening(const message& scan, std::uint64_t rows) const {
        return to_region().nested(2, scan).number(4, rows).number(7, 1).number(8, 1);
    }
};

message next_of(std::uint64_t scanner, std::uint64_t call_number) {
    return message().number(3, scanner).number(4, 1).number(6, call_number);
}

message filter_of(const std::string& name, const message& fields) {
    return message().bytes(1, "org.apache.hadoop.hbase.filter." + name).nested(2, fields);
}

using numbers = std::vector<std::uint64_t>;

/// Without the creation time and the encoded name.
strings starts_of(strings names) {
    for (std::string& name : names) {
        name.resize(name.rfind(','));
    }
    return names;
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(scan_calls, filled_node)

BOOST_AUTO_TEST_CASE(a_scanner_goes_on_over_any_connection) {
    const response opened = data.call("Scan", opening({}, 0));
    BOOST_TEST(opened.cells.empty());
    BOOST_TEST(opened.body.number(8) == 1);

    for (std::uint64_t number = 0; number < 3; ++number) {
        rpc_client other(gateway.rpc_port(), "ClientService");
        const response page = other.call("Scan", next_of(opened.body.number(2), number));
        BOOST_TEST(page.cells.at(0).front() == "abc"[number]);
        BOOST_TEST(page.body.numbers(1) == numbers{2});
        BOOST_TEST(page.body.number(8) == (number < 2 ? 1 : 0));
    }
    const message close = message().number(3, opened.body.number(2)).number(5, 1);
    BOOST_TEST(data.call("Scan", close).exception.empty());
}

BOOST_AUTO_TEST_CASE(a_retry_whose_first_answer_was_lost_skips_no_row) {
    const std::uint64_t scanner = data.call("Scan", opening({}, 0)).body.number(2);
    data.call("Scan", next_of(scanner, 0));
    BOOST_TEST(data.call("Scan", next_of(scanner, 0)).exception ==
               "OutOfOrderScannerNextException");

    data.call("Scan", next_of(scanner, 1));
    BOOST_TEST(data.call("Scan", next_of(scanner, 2)).body.number(8) == 0);
    BOOST_TEST(data.call("Scan", next_of(scanner, 2)).exception == "UnknownScannerException");
}

BOOST_AUTO_TEST_CASE(a_client_that_does_not_count_its_calls_may_read_past_the_end) {
    const std::uint64_t scanner = data.call("Scan", opening({}, 1)).body.number(2);
    const message next = message().number(3, scanner).number(4, 10);
    BOOST_TEST(data.call("Scan", next).cells.size() == 4);
    data.call("Scan", message().number(3, scanner).number(5, 1));

    const response past = data.call("Scan", next);
    BOOST_TEST(past.exception.empty());
    BOOST_TEST(past.cells.empty());
    BOOST_TEST(past.body.number(8) == 0);
    BOOST_TEST(data.call("Scan", message().number(3, scanner + 1000).number(4, 10)).exception ==
               "UnknownScannerException");
}

BOOST_AUTO_TEST_CASE(rows_are_cut_only_for_a_client_that_joins_them) {
    const message tiny = message().number(10, 1);
    const response cut = data.call("Scan", opening(tiny, 10));
    BOOST_TEST(cut.cells == strings{"a/f:x=1"});
    BOOST_TEST(cut.body.numbers(7) == numbers{1});

    BOOST_TEST(data.call("Scan", to_region().nested(2, tiny).number(4, 10)).cells.size() == 2);
    BOOST_TEST(data.call("Scan", opening(tiny, 10).number(5, 1)).cells.size() == 2);
}

BOOST_AUTO_TEST_CASE(a_page_is_sized_as_hbase_reckons_its_cells) {
    for (int column = 100; column < 200; ++column) {
        put("wide", std::to_string(column), std::string(1004, 'v'));
    }
    constexpr std::uint64_t on_hbases_heap = 32 + 20 + 4 + 1 + 3 + 1004;
    const message sized = message().bytes(3, "wide").number(10, 80 * on_hbases_heap);
    BOOST_TEST(data.call("Scan", opening(sized, 10)).cells.size() == 80);
}

BOOST_AUTO_TEST_CASE(a_limit_ends_the_scan_and_a_page_filter_only_its_region) {
    const response limited = data.call("Scan", opening({}, 10).number(11, 2).number(9, 1));
    BOOST_TEST(limited.body.numbers(1).size() == 2);
    BOOST_TEST(limited.body.number(3) == 0);
    BOOST_TEST(limited.body[10].all(1).at(0).number(2) == 2);

    const message paged = message().nested(5, filter_of("PageFilter", message().number(1, 2)));
    const response page = data.call("Scan", opening(paged, 10));
    BOOST_TEST(page.body.numbers(1).size() == 2);
    BOOST_TEST(page.body.number(3) == 1);
    BOOST_TEST(page.body.number(8) == 0);
}

BOOST_AUTO_TEST_CASE(metrics_count_the_rows_that_a_filter_could_have_jumped) {
    const message last = message().nested(5, filter_of("PrefixFilter", message().bytes(1, "c")));
    const auto metrics = data.call("Scan", opening(last, 10).number(9, 1)).body[10].all(1);
    BOOST_TEST(metrics.at(0).number(2) == 3);
    BOOST_TEST(metrics.at(1).number(2) == 2);
}

BOOST_AUTO_TEST_CASE(equal_bounds_give_that_row_unless_the_stop_is_said_to_be_excluded) {
    message bounds = message().bytes(3, "b").bytes(4, "b");
    BOOST_TEST(data.call("Scan", opening(bounds, 10)).cells.size() == 2);
    BOOST_TEST(data.call("Scan", opening(bounds.number(22, 0), 10)).cells.empty());
}

BOOST_AUTO_TEST_CASE(meta_is_in_the_order_of_start_keys_and_not_of_bytes) {
    using namespace std::string_literals;
    create_table("s", {"\0"s, "a", "a b", "a,b"});
    create_table("s-2");
    strings expected{"s,", "s,\0"s, "s,a", "s,a b", "s,a,b"};
    BOOST_TEST(starts_of(meta_rows(message().bytes(3, "s,,").bytes(4, "s ,,"))) == expected);

    std::ranges::reverse(expected);
    BOOST_TEST(starts_of(meta_rows(message().bytes(3, "s ,,").bytes(4, "s").number(15, 1))) ==
               expected);
    BOOST_TEST(starts_of({region_of("s", "a "), region_of("s", "a b"), region_of("s", "z")}) ==
               (strings{"s,a", "s,a b", "s,a,b"}));
}

BOOST_AUTO_TEST_CASE(meta_takes_filters_and_gets_but_no_writes) {
    create_table("u", {"m"});
    const message prefixed =
        message().nested(5, filter_of("PrefixFilter", message().bytes(1, "u")));
    BOOST_TEST(starts_of(meta_rows(prefixed)) == (strings{"u,", "u,m"}));

    master.call("DisableTable", message().nested(1, table_named("u")));
    region = "hbase:meta,,1";
    BOOST_TEST(data.call("Get", get_of("u")).cells == strings{"u/table:state=\x08\x01"});
    BOOST_TEST(data.call("Get", get_of("v")).cells.empty());
    const message closest = message().bytes(1, "u,x,:").number(11, 1);
    BOOST_TEST(data.call("Get", to_region().nested(2, closest)).cells.at(0).starts_with("u,m,"));
    BOOST_TEST(
        data.call("Mutate", to_region().nested(2, mutation_of(mutation_type::put, "u", "q", "v")))
            .do_not_retry);
}

BOOST_AUTO_TEST_CASE(the_namespace_table_lists_the_namespaces) {
    master.call("CreateNamespace", message().nested(1, message().bytes(1, "shop")));
    region = region_of("hbase:namespace", "");
    const strings cells = data.call("Scan", opening({}, 10)).cells;
    BOOST_TEST(cells.size() == 3);
    BOOST_TEST(cells.back() == "shop/info:d=" + message().bytes(1, "shop").text());
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE(a_scanner_expires_unless_it_is_being_served) {
    using namespace std::chrono_literals;
    hbase::scanner_table scanners(stamp{1}, 1h);
    const auto abandoned = std::make_shared<hbase::open_scanner>();
    const auto served = std::make_shared<hbase::open_scanner>();
    scanners.check_in(abandoned);
    scanners.check_in(served);
    scanners.expire(std::chrono::steady_clock::now());
    BOOST_TEST(scanners.check_out(served->id, 0, false) == served);

    scanners.expire(std::chrono::steady_clock::now() + 2h);
    BOOST_TEST(reports(failure_of([&] { scanners.check_out(abandoned->id, 0, false); }),
                       error_code::unknown_scanner, "open it again"));
    BOOST_TEST(reports(failure_of([&] { scanners.check_out(served->id, 1, false); }),
                       error_code::scanner_out_of_order, "open it again"));
}

} // namespace troupe::testing
