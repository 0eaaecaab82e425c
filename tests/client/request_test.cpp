#include <algorithm>
#include <deque>
#include <latch>
#include <random>

#include <boost/test/unit_test.hpp>

#include "protocol/model/filter.hpp"
#include "tests/client/test_node.hpp"
#include "tests/support/failure.hpp"

namespace troupe::testing {

using namespace std::chrono_literals;

namespace {

struct fixture {
    test_node server;
    client grid{{.address = server.address()}};
    table_client things = grid.create_table("things", {"f"});
};

/// Refuses requests, or loses their replies, at random.
meddling unreliable(unsigned seed) {
    return {.on_batch = [random = std::mt19937(seed)](batch_request&) mutable {
        switch (random() % 8) {
        case 0:
            return fault{fault::kind::refuse, error_code::busy};
        case 1:
            return fault{fault::kind::refuse, error_code::region_not_serving};
        case 2:
            return fault{fault::kind::lose_reply};
        default:
            return fault{};
        }
    }};
}

/// Random writes, never waited for, beside what they should give if applied once and in order.
class pipelined_writes {
public:
    pipelined_writes(client& grid, table_client table, int rows)
        : grid_(grid), table_(std::move(table)), rows_(rows) {}

    void send(int count) {
        for (int sent = 0; sent < count; ++sent) {
            const std::string row = row_key(static_cast<int>(random_() % rows_));
            std::string& value = model_[row];
            const std::string text(1, static_cast<char>('a' + (random_() % 3)));
            write change = make_put(row, {{"f:v", text}});
            expectation expected;
            switch (random_() % 8) {
            case 0:
                value = text;
                break;
            case 1:
                change.conditions.push_back(make_condition(row, "f:v", "a"));
                expected.matched = value == "a";
                value = expected.matched ? text : value;
                break;
            default:
                change = make_append(row, "f:v", text);
                expected.value = value += text;
            }
            expected.given = grid_.submit(table_.name(), std::move(change));
            expectations_.push_back(std::move(expected));
        }
    }

    /// Waits for all but the newest writes.
    void check_all_but(std::size_t newest) {
        for (; expectations_.size() > newest; expectations_.pop_front()) {
            expectation& expected = expectations_.front();
            const outcome given = expected.given.get();
            BOOST_TEST_REQUIRE(given.matched == expected.matched);
            BOOST_TEST_REQUIRE(given.cells.find("f", "v").value_or(cell{}).value == expected.value);
        }
    }

    void check_table() {
        check_all_but(0);
        for (const auto& [row, value] : model_) {
            BOOST_TEST_REQUIRE(table_.get(row, "f:v").value_or("") == value);
        }
    }

private:
    struct expectation {
        std::future<outcome> given;
        bool matched = true;
        std::string value;
    };

    client& grid_;
    table_client table_;
    int rows_;
    std::mt19937 random_{1};
    std::map<std::string, std::string> model_;
    std::deque<expectation> expectations_;
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(requests, fixture)

BOOST_AUTO_TEST_CASE(the_common_requests_take_a_line_each) {
    things.put("r", {{"f:a", "1"}, {"f:b:c", "2"}, {"f", "bare"}});
    BOOST_TEST(things.get("r").span().count() == 3);
    BOOST_TEST(*things.get("r", "f:b:c") == "2");
    BOOST_TEST(*things.get("r", "f") == "bare");
    BOOST_TEST(grid.execute(things.name(), make_get("r", {"f", "f:a"})).cells.span().count() == 3);
    BOOST_TEST(things.increment("r", "f:n", -5) == -5);
    BOOST_TEST(things.append("r", "f:a", "0") == "10");
    BOOST_TEST(!things.put_if("r", "f:a", "", "x"));
    BOOST_TEST(things.put_if("r", "f:a", "10", "x"));
    things.remove("r", "f:a");
    BOOST_TEST(!things.get("r", "f:a"));
    BOOST_TEST(things.count() == 1);
    things.remove("r");
    BOOST_TEST(things.get("r").empty());
    BOOST_TEST(grid.execute(things.name(), std::vector<operation>()).empty());
}

BOOST_AUTO_TEST_CASE(a_bad_operation_fails_alone_even_if_it_spoils_its_frame) {
    auto nested = make_filter(filters::key_only{});
    for (int depth = 0; depth <= max_filter_nesting; ++depth) {
        nested = make_filter(filters::skip{nested});
    }
    write unknown_kind = make_put("c", {{"f:q", "v"}});
    unknown_kind.mutations.front().kind = mutation_kind{99};
    const batch_reply results = grid.execute(
        things.name(), {make_put("a", {{"f:q", "v"}}), make_put("b", {{"nope:q", "v"}}),
                        unknown_kind, make_increment("a", "f:n"), make_get("a"),
                        get{"a", std::make_shared<query>(query{.filter = nested})}});
    BOOST_TEST((results[0].ok() && results[3].ok() && results[4].ok()));
    BOOST_TEST((results[1].error().code() == error_code::family_not_found));
    BOOST_TEST((results[2].error().code() == error_code::unsupported));
    BOOST_TEST((results[5].error().code() == error_code::too_large));
}

BOOST_AUTO_TEST_CASE(cached_locations_follow_a_table_that_another_client_changes) {
    client other({.address = server.address()});
    const auto put = [&] { things.put("r", "f:q", "v"); };
    put();
    other.administer(admin::disable_table{things.name()});
    BOOST_TEST(reports(failure_of(put), error_code::table_disabled, "things"));
    other.administer(admin::drop_table{things.name()});
    BOOST_TEST(reports(failure_of(put), error_code::table_not_found, "things"));
    BOOST_TEST(reports(failure_of([&] { things.scan().next(); }), error_code::table_not_found, ""));
    BOOST_TEST(reports(failure_of([&] { things.count(); }), error_code::table_not_found, ""));
    other.create_table("things", {"f"}, {"m"});
    put();
    BOOST_TEST(other.table("things").count() == 1);
}

BOOST_AUTO_TEST_CASE(requests_made_in_one_turn_share_a_frame_for_each_region) {
    const table_client halves = grid.create_table("halves", {"f"}, {row_key(50)});
    std::vector<std::size_t> frames;
    server.meddle({.on_batch = [&](batch_request& batch) {
        frames.push_back(batch.operations.size());
        return fault{};
    }});
    std::latch answered(100);
    grid.submit(halves.name(), {make_get("first")}, [&](const batch_reply&) {
        for (int row = 0; row < 100; ++row) {
            grid.submit(halves.name(), {make_get(row_key(row))},
                        [&](const batch_reply&) { answered.count_down(); });
        }
    });
    answered.wait();
    server.meddle({});
    BOOST_TEST(frames == (std::vector<std::size_t>{1, 50, 50}));
}

BOOST_AUTO_TEST_CASE(writes_apply_once_and_in_order_through_refusals_and_lost_replies) {
    server.meddle(unreliable(1));
    pipelined_writes writes(grid, things, 40);
    for (int round = 0; round < 100; ++round) {
        writes.send(30);
        writes.check_all_but(100);
    }
    writes.check_table();
}

BOOST_AUTO_TEST_CASE(no_write_fails_or_moves_while_regions_split_and_merge) {
    client admin_client({.address = server.address()});
    pipelined_writes writes(grid, things, 1000);
    auto splitter = std::async(std::launch::async, [&] {
        for (int split = 1; split <= 12; ++split) {
            admin_client.administer(admin::split{{things.name()}, row_key(split * 379 % 1000)});
        }
        const auto regions = admin_client.administer(admin::locate_table{things.name()})->regions;
        admin_client.administer(admin::merge{{regions[0].id, regions[1].id}});
    });
    while (splitter.wait_for(0s) != std::future_status::ready) {
        writes.send(100);
        writes.check_all_but(500);
    }
    splitter.get();
    writes.check_table();
    BOOST_TEST(grid.administer(admin::locate_table{things.name()})->regions.size() == 12);
}

BOOST_AUTO_TEST_CASE(no_write_fails_or_repeats_across_power_cuts) {
    pipelined_writes writes(grid, things, 200);
    for (int cut = 0; cut < 8; ++cut) {
        writes.send(1000);
        writes.check_all_but(900);
        server.cut_power();
        writes.send(100);
        server.start();
    }
    writes.check_table();
}

BOOST_AUTO_TEST_CASE(a_put_whose_reply_is_lost_makes_one_version) {
    const table_name name = table_name::parse("history");
    grid.administer(
        admin::create_table{{name, {{.name = "f", .attributes = {{"VERSIONS", "99"}}}}}});
    server.meddle(unreliable(2));
    for (int put = 0; put < 40; ++put) {
        grid.execute(name, make_put("r", {{"f:q", "v"}}));
    }
    const get all{"r", std::make_shared<query>(query{.versions = all_versions})};
    BOOST_TEST(grid.execute(name, all).cells.span().count() == 40);
}

BOOST_AUTO_TEST_CASE(only_writes_that_cannot_be_repeated_get_nonces_which_count_up_and_settle) {
    std::vector<std::uint64_t> seen;
    server.meddle({.on_batch = [&](batch_request& batch) {
        for (const operation& each : batch.operations) {
            const nonce& name = std::get<write>(each).nonce;
            seen.insert(seen.end(), {name.value, name.settled_below});
        }
        return fault{};
    }});
    things.put("r", "f:q", "v");
    grid.execute(things.name(), {make_increment("a", "f:n"), make_increment("b", "f:n")});
    things.put_if("r", "f:q", "v", "w");
    things.remove("r");
    server.meddle({});
    BOOST_TEST(seen == (std::vector<std::uint64_t>{0, 0, 1, 1, 2, 1, 3, 3, 0, 0}));
}

BOOST_AUTO_TEST_CASE(a_deadline_tells_an_unknown_outcome_from_an_undelivered_request) {
    client hasty({.address = server.address(), .timeout = 500ms});
    const table_client table = hasty.table("things");
    table.put("r", "f:q", "v");
    server.meddle({.on_batch = [](batch_request&) { return fault{fault::kind::ignore}; },
                   .on_scan = [](scan_request&) { return fault{fault::kind::ignore}; }});
    scanner rows = table.scan();
    const auto put = [&] { table.put("other", "f:q", "v"); };
    BOOST_TEST(reports(failure_of(put), error_code::timed_out, "500 ms"));
    BOOST_TEST(reports(failure_of([&] { rows.next(); }), error_code::timed_out, "500 ms"));
    server.meddle({});
    BOOST_TEST(rows.next()->key == "r");

    server.cut_power();
    failure_of([&] { table.get("r"); });
    BOOST_TEST(reports(failure_of(put), error_code::unavailable, server.address()));
    BOOST_TEST(reports(failure_of([&] { client({.address = server.address()}); }),
                       error_code::unavailable, "troupe serve"));
    server.start();
    put();
}

BOOST_AUTO_TEST_CASE(a_change_of_the_catalog_is_not_sent_again_if_its_outcome_is_unknown) {
    server.meddle({.on_admin = [requests = 0](admin_request&) mutable {
        return ++requests <= 2 ? fault{fault::kind::lose_reply} : fault{};
    }});
    BOOST_TEST(reports(failure_of([&] { grid.create_table("once", {"f"}); }),
                       error_code::connection_lost, "lost by the test"));
    BOOST_TEST(grid.administer(admin::read_catalog{})->tables.contains(table_name::parse("once")));
}

BOOST_AUTO_TEST_CASE(closing_a_client_answers_what_is_outstanding) {
    server.meddle({.on_batch = [](batch_request&) { return fault{fault::kind::ignore}; },
                   .on_scan = [](scan_request&) { return fault{fault::kind::refuse}; }});
    std::optional<client> closing(std::in_place, client_options{.address = server.address()});
    auto first = closing->submit(things.name(), make_increment("r", "f:n"));
    auto queued = closing->submit(things.name(), make_put("r", {{"f:q", "v"}}));
    scanner rows = closing->scan(things.name(), {});
    closing->administer(admin::read_status{});
    closing.reset();
    BOOST_TEST(reports(failure_of([&] { first.get(); }), error_code::connection_lost, "closed"));
    BOOST_TEST(reports(failure_of([&] { queued.get(); }), error_code::connection_lost, "closed"));
    BOOST_TEST(reports(failure_of([&] { rows.next(); }), error_code::connection_lost, "closed"));
    BOOST_TEST(reports(failure_of([&] { rows.next(); }), error_code::unavailable, "closed"));
}

BOOST_AUTO_TEST_CASE(each_of_many_blocked_threads_is_woken_with_its_own_answer) {
    constexpr std::int64_t calls = 50;
    std::vector<std::future<std::int64_t>> sums(100);
    for (int number = 0; auto& sum : sums) {
        sum = std::async(std::launch::async, [this, row = row_key(number++)] {
            std::int64_t seen = 0;
            for (std::int64_t call = 0; call < calls; ++call) {
                seen += things.increment(row, "f:n");
            }
            return seen;
        });
    }
    for (auto& sum : sums) {
        BOOST_TEST(sum.get() == calls * (calls + 1) / 2);
    }
}

BOOST_AUTO_TEST_CASE(a_blocking_call_in_a_callback_is_refused_and_not_sent) {
    std::promise<std::optional<error>> failure;
    grid.submit(things.name(), {make_get("r")}, [&](const batch_reply&) {
        failure.set_value(failure_of([&] { things.increment("r", "f:n"); }));
    });
    BOOST_TEST(reports(failure.get_future().get(), error_code::invalid_argument, "use submit"));
    BOOST_TEST(things.increment("r", "f:n") == 1);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE(a_batch_beyond_the_request_limit_is_divided_and_one_operation_is_refused) {
    const test_node server({.memory = 256 << 20, .limits = {.max_request_size = 64 << 10}});
    client grid({.address = server.address()});
    const table_client things = grid.create_table("things", {"f"});
    const std::string value(10'000, 'x');
    std::vector<operation> puts;
    std::vector<operation> gets;
    for (int row = 0; row < 300; ++row) {
        puts.emplace_back(make_put(row_key(row), {{"f:q", value}}));
        gets.emplace_back(make_get(row_key(row)));
    }
    puts.insert(puts.begin() + 100, make_put("huge", {{"f:q", std::string(1 << 20, 'x')}}));
    const batch_reply written = grid.execute(things.name(), std::move(puts));
    BOOST_TEST(reports(written[100].error(), error_code::too_large, "limit of 65536"));
    BOOST_TEST(std::ranges::count_if(written, &result<outcome>::ok) == 300);
    for (const result<outcome>& each : grid.execute(things.name(), std::move(gets))) {
        BOOST_TEST_REQUIRE((each.value().cells.find("f", "q")->value == value));
    }
}

} // namespace troupe::testing
