#include <algorithm>
#include <set>

#include <boost/test/unit_test.hpp>

#include "actors/runtime/listener.hpp"
#include "tests/client/pretend_cluster.hpp"
#include "tests/client/test_node.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/failure.hpp"

namespace troupe::testing {

namespace {

using namespace std::chrono_literals;

struct routed {
    /// Puts until a put goes straight to that member, with no nonce.
    void await_direct(const table_client& table, std::size_t member) {
        BOOST_REQUIRE(eventually([&] {
            table.put("probe", "f:q", "v");
            return members.take_arrivals().back() == arrival{member, reach::local_primary, false};
        }));
    }

    pretend_cluster members;
};

class mute_session final : public session {
    std::size_t receive(std::string_view input) override {
        return input.size();
    }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(routing, routed)

BOOST_AUTO_TEST_CASE(a_client_learns_the_nodes_from_one_and_follows_the_primary) {
    client grid({.address = members.address(2)});
    const table_client things = grid.create_table("things", {"f"});
    await_direct(things, 0);
    members.promote(1);
    await_direct(things, 1);

    members.kill(1);
    members.kill(2);
    members.promote(0);
    await_direct(things, 0);
}

BOOST_AUTO_TEST_CASE(one_seed_that_answers_is_enough) {
    members.kill(0);
    members.freeze(1);
    members.promote(2);
    client grid(
        {.address = members.address(0) + "," + members.address(1) + ", " + members.address(2)});
    await_direct(grid.create_table("things", {"f"}), 2);

    BOOST_TEST(reports(failure_of([&] { client({.address = members.address(2) + ","}); }),
                       error_code::invalid_argument, "is not an address"));
    BOOST_TEST(reports(failure_of([&] { client({.address = members.address(2), .patience = 0s}); }),
                       error_code::invalid_argument, "patience"));
}

BOOST_AUTO_TEST_CASE(a_frozen_primary_is_left_and_applies_nothing_when_it_wakes) {
    client grid({.address = members.address(0), .patience = 200ms});
    const table_client things = grid.create_table("things", {"f"});
    await_direct(things, 0);
    members.freeze(0);
    members.promote(1);
    auto put = grid.submit(things.name(), make_put("r", {{"f:q", "old"}}));
    BOOST_TEST(things.increment("n", "f:n") == 1);
    put.get();
    things.put("r", "f:q", "new");

    members.thaw(0);
    client({.address = members.address(0)}).administer(admin::read_status{});
    BOOST_TEST(things.get("r", "f:q").value() == "new");
    BOOST_TEST(things.increment("n", "f:n") == 2);
}

BOOST_AUTO_TEST_CASE(what_a_frozen_forwarder_passes_on_late_is_not_applied) {
    const test_node stranger;
    members.misdirect(0, stranger.port());
    client grid({.address = members.address(1), .patience = 200ms});
    const table_client things = grid.create_table("things", {"f"});
    things.put("r", "f:q", "first");
    const std::size_t forwarder = members.take_arrivals().back().member;

    members.freeze(forwarder);
    auto put = grid.submit(things.name(), make_put("r", {{"f:q", "old"}}));
    BOOST_TEST(things.increment("n", "f:n") == 1);
    put.get();
    // Enough for the region to forget the answers to those two.
    for (int round = 0; round < 300; ++round) {
        things.put("r", "f:q", "new");
    }

    members.thaw(forwarder);
    client({.address = members.address(forwarder)}).administer(admin::read_status{});
    BOOST_TEST(things.increment("n", "f:n") == 2);
    BOOST_TEST(things.get("r", "f:q").value() == "new");
}

BOOST_AUTO_TEST_CASE(a_scan_goes_on_by_key_when_its_node_freezes) {
    constexpr int rows = 4000;
    client grid({.address = members.address(0), .patience = 200ms});
    const table_client things = grid.create_table("things", {"f"});
    std::vector<operation> puts;
    puts.reserve(rows);
    for (int row = 0; row < rows; ++row) {
        puts.emplace_back(make_put(row_key(row), {{"f:q", std::string(1000, 'x')}}));
    }
    grid.execute(things.name(), std::move(puts));
    await_direct(things, 0);

    scanner found = things.scan({.start = row_key(0)});
    for (int row = 0; row < rows; ++row) {
        BOOST_TEST_REQUIRE(found.next().value().key == row_key(row));
        if (row == 0) {
            members.freeze(0);
            members.promote(2);
        }
    }
    BOOST_TEST(!found.next());
    BOOST_TEST(members.take_arrivals().back().member != 0);
}

BOOST_AUTO_TEST_CASE(a_client_that_reaches_only_its_seed_works_through_it) {
    const test_node stranger;
    client other_cluster({.address = stranger.address()});
    const table_client bystander = other_cluster.create_table("things", {"f"});
    runtime loops(1);
    const listener mute(loops, {},
                        [](const connection_ptr&) { return std::make_shared<mute_session>(); });
    members.misdirect(0, stranger.port());
    members.misdirect(1, mute.port());

    client grid({.address = members.address(2)});
    const table_client things = grid.create_table("things", {"f"});
    for (const std::size_t leader : {0, 1}) {
        members.promote(leader);
        fill(grid, things.name(), 100);
        BOOST_TEST(things.count() == 100);
        const std::vector<arrival> seen = members.take_arrivals();
        BOOST_TEST((seen.front() == arrival{2, reach::primary, true}));
        BOOST_TEST(std::ranges::all_of(seen, [](const arrival& each) { return each.member == 2; }));
    }
    BOOST_TEST(bystander.count() == 0);
}

BOOST_AUTO_TEST_CASE(a_seed_that_is_cut_off_from_its_cluster_is_passed_over) {
    members.cut_off(1);
    client grid({.address = members.address(1)});
    await_direct(grid.create_table("things", {"f"}), 0);
}

BOOST_AUTO_TEST_CASE(a_stale_region_is_looked_up_at_the_node_that_refused_it_if_no_other_can_say) {
    client grid({.address = members.address(0)});
    const table_client things = grid.create_table("things", {"f"});
    await_direct(things, 0);
    members.cut_off(1);
    members.kill(2);
    client({.address = members.address(0)}).administer(admin::split{{things.name()}, "m"});
    BOOST_TEST(things.increment("n", "f:n") == 1);
}

BOOST_AUTO_TEST_CASE(a_lookup_that_waits_for_a_failover_holds_up_no_request) {
    client grid({.address = members.address(1)});
    const table_client things = grid.create_table("things", {"f"});
    await_direct(things, 0);
    members.hold_lookups(true);
    members.kill(0);
    members.promote(2);
    BOOST_TEST(things.increment("n", "f:n") == 1);
    members.hold_lookups(false);
    await_direct(things, 2);
}

BOOST_AUTO_TEST_CASE(timeline_reads_are_spread_over_the_copies_and_writes_are_not) {
    client grid({.address = members.address(0), .reads = consistency::timeline});
    const table_client things = grid.create_table("things", {"f"}, {"b", "c", "d", "e", "f"});
    await_direct(things, 0);
    std::set<std::size_t> readers;
    BOOST_TEST(eventually([&] {
        BOOST_TEST_REQUIRE(things.count() == 1);
        for (const arrival& each : members.take_arrivals()) {
            BOOST_TEST_REQUIRE((each.reach == reach::local_copy));
            readers.insert(each.member);
        }
        return readers.size() == pretend_cluster::size;
    }));
    members.kill(0);
    BOOST_TEST(things.get("probe", "f:q").value() == "v");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe::testing
