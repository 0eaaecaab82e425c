#include <algorithm>
#include <random>
#include <set>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "protocol/model/filter.hpp"
#include "tests/client/test_node.hpp"

namespace troupe::testing {

namespace {

constexpr int rows = 60;
constexpr int columns = 5;

struct fixture {
    fixture() {
        fill(grid, things.name(), rows, columns);
    }

    test_node server;
    client grid{{.address = server.address()}};
    table_client things =
        grid.create_table("things", {"f"}, {row_key(10), row_key(11), "row000040x"});
};

/// Each piece as `key:c0c1`.
using pieces = std::vector<std::string>;

std::string piece_of(const row_view& row) {
    std::string piece = std::string(row.key) + ':';
    for (const cell& each : row.cells) {
        piece += each.qualifier;
    }
    return piece;
}

pieces read_all(scanner reader) {
    pieces read;
    while (const auto row = reader.next()) {
        read.push_back(piece_of(*row));
    }
    return read;
}

pieces joined(const pieces& divided) {
    pieces whole;
    for (const std::string& piece : divided) {
        const std::size_t cells = piece.find(':') + 1;
        if (!whole.empty() && whole.back().starts_with(piece.substr(0, cells))) {
            whole.back() += piece.substr(cells);
        } else {
            whole.push_back(piece);
        }
    }
    return whole;
}

pieces expected_of(const scan& request) {
    pieces expected;
    std::uint64_t taken = 0;
    for (int step = 0; step < rows && taken < request.limit; ++step) {
        const std::string key = row_key(request.reversed ? rows - 1 - step : step);
        if (!request.range().contains(key)) {
            continue;
        }
        ++taken;
        for (std::uint64_t column = 0; column < columns; ++column) {
            if (column % request.batch == 0) {
                expected.push_back(key + ':');
            }
            expected.back() += fmt::format("c{}", column);
        }
    }
    return expected;
}

scan random_scan(std::mt19937& random) {
    const auto coin = [&] { return random() % 2 == 0; };
    const auto bound = [&] { return coin() ? "" : row_key(static_cast<int>(random() % rows)); };
    return {.start = bound(),
            .stop = bound(),
            .include_start = coin(),
            .include_stop = coin(),
            .reversed = coin(),
            .limit = coin() ? unlimited : random() % 30,
            .batch = coin() ? unlimited : 1 + (random() % 6),
            .allow_partial = coin()};
}

/// One piece a page, and the scanner is lost after the first.
meddling expiry_after_one_piece() {
    return {.on_scan = [requests = 0](scan_request& request) mutable {
        request.max_rows = 1;
        return ++requests == 2 ? fault{fault::kind::refuse, error_code::unknown_scanner} : fault{};
    }};
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(scans, fixture)

BOOST_AUTO_TEST_CASE(any_scan_gives_the_same_pieces_however_often_it_loses_its_scanner) {
    server.meddle({.on_scan = [random = std::mt19937(1)](scan_request& request) mutable {
        request.max_bytes = 1 + (random() % 100);
        request.max_rows = 1 + (random() % 5);
        switch (random() % 12) {
        case 0:
            return fault{fault::kind::refuse, error_code::unknown_scanner};
        case 1:
            return fault{fault::kind::refuse, error_code::region_not_serving};
        case 2:
            return fault{fault::kind::lose_reply};
        default:
            return fault{};
        }
    }});
    std::mt19937 random(2);
    for (int round = 0; round < 50; ++round) {
        const scan request = random_scan(random);
        const pieces read = read_all(things.scan(request));
        const pieces expected = expected_of(request);
        BOOST_TEST_INFO("round " << round);
        BOOST_TEST_REQUIRE((request.allow_partial ? joined(read) : read) ==
                               (request.allow_partial ? joined(expected) : expected),
                           boost::test_tools::per_element());
    }
}

BOOST_AUTO_TEST_CASE(a_slow_reader_outlasts_splits_and_a_restart_in_both_directions) {
    server.meddle({.on_scan = [](scan_request& request) {
        request.max_rows = 2;
        return fault{};
    }});
    for (const bool reversed : {false, true}) {
        const scan request{.reversed = reversed, .batch = 2};
        scanner reader = things.scan(request);
        pieces read;
        while (const auto row = reader.next()) {
            read.push_back(piece_of(*row));
            if (read.size() % 25 == 0) {
                grid.administer(
                    admin::split{{things.name()}, std::string(row->key) + (reversed ? "a" : "b")});
            } else if (read.size() == 91) {
                server.cut_power();
                server.start();
            }
        }
        BOOST_TEST(read == expected_of(request), boost::test_tools::per_element());
    }
}

BOOST_AUTO_TEST_CASE(a_scanner_is_not_continued_on_a_node_that_has_restarted) {
    const auto one_row_a_page = [](scan_request& request) {
        request.max_rows = 1;
        return fault{};
    };
    server.meddle({.on_scan = one_row_a_page});
    scanner reader = things.scan();
    pieces read{piece_of(*reader.next())};
    things.get("lets the pages that were asked for arrive");
    things.get("and those that followed them");
    server.cut_power();
    std::set<scanner_id> continued;
    bool reopened = false;
    server.start();
    server.meddle({.on_scan = [&](scan_request& request) {
        reopened |= request.open != nullptr;
        if (!reopened) {
            continued.insert(request.scanner);
        }
        return fault{};
    }});
    things.get("finds the connection lost");
    std::ranges::copy(read_all(std::move(reader)), std::back_inserter(read));
    server.meddle({});
    BOOST_TEST(read == expected_of({}), boost::test_tools::per_element());
    BOOST_TEST(continued.empty());
}

BOOST_AUTO_TEST_CASE(a_half_read_row_that_changes_repeats_no_cell_and_keeps_the_limit) {
    const auto scan_while = [&](const write& change) {
        std::promise<pieces> finished;
        pieces read;
        client other({.address = server.address()});
        server.meddle(expiry_after_one_piece());
        grid.submit(things.name(), scan{.start = change.mutations[0].row, .limit = 2, .batch = 3},
                    [&](const scan_step& step) {
                        if (read.empty()) {
                            other.submit(things.name(), change).get();
                        }
                        for (const row_view& row : step.rows.value()) {
                            read.push_back(piece_of(row));
                        }
                        if (step.last) {
                            finished.set_value(read);
                        }
                        return true;
                    });
        return joined(finished.get_future().get());
    };
    BOOST_TEST(scan_while(make_delete(row_key(0), "f:c0")) ==
                   (pieces{"row000000:c0c1c2c3c4", "row000001:c0c1c2c3c4"}),
               boost::test_tools::per_element());
    BOOST_TEST(scan_while(make_delete(row_key(2))) ==
                   (pieces{"row000002:c0c1c2", "row000003:c0c1c2c3c4"}),
               boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(a_scanner_that_is_dropped_is_closed_on_the_node) {
    std::promise<void> closed;
    server.meddle({.on_scan = [&](scan_request& request) {
        request.max_rows = std::min<std::uint64_t>(request.max_rows, 1);
        if (request.close) {
            closed.set_value();
        }
        return fault{};
    }});
    BOOST_TEST(things.scan().next().has_value());
    closed.get_future().wait();
    server.meddle({});
}

BOOST_AUTO_TEST_CASE(a_finished_filter_ends_the_scan_only_on_an_empty_page_as_in_hbase) {
    const auto rows_while_not = [&](int number) {
        scan request;
        request.query.filter = make_filter(filters::while_match{make_filter(
            filters::row{{compare_operator::not_equal, {.operand = row_key(number)}}})});
        return read_all(things.scan(request)).size();
    };
    BOOST_TEST(rows_while_not(0) == 0);
    // Three rows of the first region, and all of the later ones, where the filter starts afresh.
    BOOST_TEST(rows_while_not(3) == 53);
}

BOOST_AUTO_TEST_CASE(aggregates_count_each_row_once_through_splits_and_failures) {
    server.meddle({.on_aggregate = [random = std::mt19937(3)](aggregate_request&) mutable {
        return random() % 8 == 0 ? fault{fault::kind::lose_reply} : fault{};
    }});
    client other({.address = server.address()});
    std::mt19937 random(4);
    for (int round = 0; round < 40; ++round) {
        auto split = std::async(std::launch::async, [&] {
            other.administer(admin::split{{things.name()}, row_key(round * 7 % rows) + "s"});
        });
        scan request = random_scan(random);
        request.batch = unlimited;
        long double sum = 0;
        for (const std::string& piece : expected_of(request)) {
            sum += std::stoi(piece.substr(3));
        }
        const aggregate_totals totals =
            grid.aggregate(things.name(), {request, number_format::text, {{"f", "c1"}}});
        BOOST_TEST_REQUIRE(totals.rows == expected_of(request).size());
        BOOST_TEST_REQUIRE(totals.sum == sum);
        split.get();
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe::testing
