#include "actors/gateway/tables/table_access.hpp"

#include <atomic>
#include <future>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "actors/client/operations.hpp"
#include "actors/node/node.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/forwarding_service.hpp"
#include "tests/support/memory_file_system.hpp"

using namespace troupe;

namespace {

/// Serves every request, but can lose a batch's reply or fail a scan's page.
class faulty_service final : public forwarding_service {
public:
    using forwarding_service::execute;

    explicit faulty_service(service& real) : forwarding_service(real) {}

    void execute(batch_request request, callback<batch_reply> reply) override {
        real_.execute(std::move(request), failing_after(batches_until_fault, std::move(reply),
                                                        error_code::connection_lost));
    }

    void execute(scan_request request, callback<scan_page> reply) override {
        real_.execute(std::move(request),
                      failing_after(pages_until_fault, std::move(reply), error_code::io_failed));
    }

    std::atomic<int> batches_until_fault = -1;
    std::atomic<int> pages_until_fault = -1;

private:
    template <class Reply>
    static callback<Reply> failing_after(std::atomic<int>& left, callback<Reply> reply,
                                         error_code code) {
        if (left-- != 0) {
            return reply;
        }
        return [reply, code](const result<Reply>& /*lost*/) { reply(error(code, "a fault")); };
    }
};

std::string key(int number) {
    return fmt::format("{:03}", number);
}

/// Table `t` has the rows 000 to 099, in regions that part at 030 and 060.
struct loaded_node {
    loaded_node() {
        administer(
            admin::create_table{{.name = name, .families = {{.name = "f"}}}, {key(30), key(60)}});
        std::vector<operation> puts;
        puts.reserve(100);
        for (int number = 0; number < 100; ++number) {
            puts.emplace_back(make_put(key(number), {{"f:q", std::string(1000, 'v')}}));
        }
        BOOST_TEST(std::ranges::all_of(execute(name, puts), &result<outcome>::ok));
    }

    template <class Value>
    Value await(std::size_t loop, const std::function<void(callback<Value>)>& begin) {
        const auto answer = std::make_shared<std::promise<result<Value>>>();
        served.loops().loop(loop).post(
            [&] { begin([answer](result<Value> given) { answer->set_value(std::move(given)); }); });
        return answer->get_future().get().value();
    }

    void administer(const admin_request& request) {
        await<admin_reply>(0, [&](const auto& reply) { tables.administer(request, reply); });
    }

    batch_reply execute(const table_name& table, const std::vector<operation>& operations) {
        return await<batch_reply>(
            0, [&](const auto& reply) { tables.execute(table, operations, reply); });
    }

    std::shared_ptr<table_scanner> open(const scan& request) {
        return await<std::shared_ptr<table_scanner>>(
            0, [&](const auto& reply) { reply(tables.scan(name, request)); });
    }

    /// The first and last key and the count, as `000-009/10`, and then `.` at the end.
    std::string read(table_scanner& scanner, std::uint64_t rows, std::size_t loop = 0) {
        const auto got = await<scanned_rows>(loop, [&](const auto& reply) {
            scanner.read(served.loops().loop(loop), {.max_rows = rows}, reply);
        });
        return fmt::format("{}-{}/{}{}", got.pages.front().begin()->key,
                           got.pages.back().back().key, got.count, got.ended ? "." : "");
    }

    table_name name{.qualifier = "t"};
    memory_file_system files;
    node served{files, {.memory = 256 << 20, .loops = 2, .limits = {.max_request_size = 1 << 20}}};
    faulty_service faults{served.service_of(served.loops().loop(0))};
    table_accesses accesses{served.loops(), [this](event_loop& loop) -> service& {
                                return loop.index() == 0 ? faults : served.service_of(loop);
                            }};
    table_access& tables = accesses.on(served.loops().loop(0));
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(table_requests, loaded_node)

BOOST_AUTO_TEST_CASE(each_operation_has_its_own_result_even_after_a_split) {
    administer(admin::split{{name}, key(45)});
    const batch_reply results =
        execute(name, {make_get(key(50)), make_put(key(1), {{"x:q", "v"}}), make_get("none")});
    BOOST_TEST(results[0].value().matched);
    BOOST_TEST(reports(results[1].error(), error_code::family_not_found, "'x'"));
    BOOST_TEST(!results[2].value().matched);
}

BOOST_AUTO_TEST_CASE(any_number_of_missing_tables_can_be_named) {
    for (int number = 0; number < 1100; ++number) {
        const batch_reply results = execute({.qualifier = key(number)}, {make_get("r")});
        BOOST_TEST(reports(results[0].error(), error_code::table_not_found, key(number)));
    }
    BOOST_TEST(execute(name, {make_get(key(1))})[0].value().matched);
}

BOOST_AUTO_TEST_CASE(an_increment_whose_reply_is_lost_counts_once) {
    faults.batches_until_fault = 0;
    const batch_reply results = execute(name, {make_increment("c", "f:n", 5)});
    BOOST_TEST(decode_counter(results[0].value().cells.begin()->value).value_or(0) == 5);
    BOOST_TEST(faults.batches_until_fault == -2);
}

BOOST_AUTO_TEST_CASE(a_read_of_many_rows_stops_at_the_request_limit) {
    const auto read_copies = [&](std::size_t copies) {
        return await<std::vector<outcome>>(0, [&](const auto& reply) {
            tables.read(name, std::vector(copies, make_get(key(7))), reply);
        });
    };
    BOOST_TEST(read_copies(0).empty());
    BOOST_TEST(read_copies(500).size() == 500U);
    BOOST_TEST(reports(failure_of([&] { read_copies(5000); }), error_code::too_large, "fewer"));
}

BOOST_AUTO_TEST_CASE(a_scanner_goes_on_across_regions_splits_and_loops) {
    const auto forward = open({.start = key(5)});
    const auto reversed = open({.start = key(94), .reversed = true});
    BOOST_TEST(read(*forward, 35) == "005-039/35");
    BOOST_TEST(read(*reversed, 45) == "094-050/45");
    administer(admin::split{{name}, key(45)});
    BOOST_TEST(read(*forward, 100, 1) == "040-099/60.");
    BOOST_TEST(read(*reversed, 100, 1) == "049-000/50.");
}

BOOST_AUTO_TEST_CASE(a_failed_read_loses_no_row) {
    const auto scanner = open({});
    faults.pages_until_fault = 1;
    BOOST_TEST(reports(failure_of([&] { read(*scanner, 50); }), error_code::io_failed, "a fault"));
    BOOST_TEST(read(*scanner, 10) == "000-009/10");
    BOOST_TEST(read(*scanner, 50) == "010-059/50");
}

BOOST_AUTO_TEST_CASE(an_aggregate_covers_every_region) {
    const auto totals =
        await<aggregate_totals>(0, [&](const auto& reply) { tables.aggregate(name, {}, reply); });
    BOOST_TEST(totals.rows == 100U);
}

BOOST_AUTO_TEST_SUITE_END()
