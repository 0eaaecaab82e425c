#include "actors/gateway/tables/lease_table.hpp"

#include <boost/test/unit_test.hpp>

#include "tests/support/failure.hpp"

using namespace troupe;
using namespace std::chrono_literals;

namespace {

constexpr lease_table<int>::time_point start;

} // namespace

BOOST_AUTO_TEST_SUITE(leases)

BOOST_AUTO_TEST_CASE(an_entry_lasts_for_as_long_as_it_is_used) {
    lease_table<int> table({.lease = 10s});
    const auto used = table.add(std::make_shared<int>(1), 0, start);
    const auto unused = table.add(std::make_shared<int>(2), 0, start);
    BOOST_TEST(*table.find(used, start + 8s) == 1);
    BOOST_TEST(!table.find(unused, start + 16s));
    BOOST_TEST(table.remove(used, start + 16s));
    BOOST_TEST(!table.remove(used, start + 16s));
}

BOOST_AUTO_TEST_CASE(a_full_table_refuses_entries_until_one_expires) {
    lease_table<int> table({.lease = 10s, .max_entries = 2, .max_bytes = 100});
    const auto refuses = [&](std::size_t bytes, std::chrono::seconds later) {
        return reports(failure_of([&] { table.add(nullptr, bytes, start + later); }),
                       error_code::busy, "close each one");
    };
    BOOST_TEST(!refuses(60, 0s));
    BOOST_TEST(refuses(60, 0s));
    BOOST_TEST(!refuses(1, 5s));
    BOOST_TEST(refuses(1, 5s));
    BOOST_TEST(!refuses(60, 11s));
}

BOOST_AUTO_TEST_CASE(a_table_that_evicts_drops_the_entries_longest_unused) {
    lease_table<int> table({.max_entries = 2, .max_bytes = 100, .evicts = true});
    const auto used = table.add(std::make_shared<int>(1), 10, start);
    const auto unused = table.add(std::make_shared<int>(2), 10, start);
    BOOST_TEST(!!table.find(used, start));
    const auto newest = table.add(std::make_shared<int>(3), 10, start);
    BOOST_TEST(!table.find(unused, start));

    table.resize(newest, 90, start);
    BOOST_TEST(!!table.find(used, start));
    table.resize(newest, 500, start);
    BOOST_TEST(!table.find(used, start));
    BOOST_TEST(*table.find(newest, start) == 3);
}

BOOST_AUTO_TEST_SUITE_END()
