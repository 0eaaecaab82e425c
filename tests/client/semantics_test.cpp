// Answers of a real HBase that tests/compatibility compares at random, pinned here without Java.
#include <boost/test/unit_test.hpp>

#include "protocol/filter_language/parser.hpp"
#include "tests/client/test_node.hpp"

namespace troupe::testing {
namespace {

struct family_fixture {
    void create(attribute_map attributes) {
        grid.administer(admin::create_table{{things.name(), {{"f", std::move(attributes)}}}});
    }

    void store(const cell& stored) {
        mutation change{stored.type == cell_type::put ? mutation_kind::put : mutation_kind::remove,
                        "r"};
        change.cells.add(stored);
        grid.execute(things.name(), write{{change}});
    }

    /// The stamps of all that is stored in the row.
    std::string raw_stamps() const {
        scanner rows = things.scan({.query = {.versions = all_versions, .raw = true}});
        std::string stamps;
        const row_view row = rows.next().value();
        for (const cell& found : row.cells) {
            stamps += std::to_string(raw(found.stamp)) + " ";
        }
        return stamps;
    }

    test_node server;
    client grid{{.address = server.address()}};
    table_client things = grid.table("things");
};

BOOST_FIXTURE_TEST_SUITE(semantics, family_fixture)

BOOST_AUTO_TEST_CASE(a_raw_scan_shows_cells_that_are_past_their_familys_time_to_live) {
    create({{"TTL", "60"}});
    store({"f", "a", "old", stamp{5}});
    BOOST_TEST(things.get("r").empty());
    BOOST_TEST(raw_stamps() == "5 ");
}

BOOST_AUTO_TEST_CASE(a_conditional_put_is_not_eclipsed_by_a_checked_cell_from_the_future) {
    create({});
    constexpr stamp future{9'000'000'000'000};
    store({"f", "a", "old", future});
    write change = make_put("r", {{"f:a", "new"}});
    change.conditions.push_back(make_condition("r", "f:a", "old"));
    BOOST_TEST(grid.execute(things.name(), change).matched);
    BOOST_TEST(things.get("r", "f:a").value() == "new");
    BOOST_TEST(raw(things.get("r").begin()->stamp) == raw(future));
}

BOOST_AUTO_TEST_CASE(an_append_has_its_result_though_a_put_of_the_same_write_replaces_it) {
    create({});
    write both = make_append("r", "f:a", "appended");
    both.mutations.push_back(make_put("r", {{"f:a", "put"}}).mutations.front());
    BOOST_TEST(grid.execute(things.name(), both).cells.find("f", "a").value().value == "appended");
    BOOST_TEST(things.get("r", "f:a").value() == "put");
}

BOOST_AUTO_TEST_CASE(a_flush_keeps_a_marker_behind_a_put_that_a_family_version_marker_masks) {
    create({{"VERSIONS", "2"}});
    store({"f", "a", "masked twice", stamp{5}});
    store({"f", "", "", stamp{5}, cell_type::delete_family_version});
    store({"f", "a", "", stamp{9}, cell_type::delete_column});
    store({"f", "a", "", stamp{3}, cell_type::delete_version});
    grid.administer(admin::flush{things.name()});
    BOOST_TEST(raw_stamps() == "5 9 3 ");
}

BOOST_AUTO_TEST_CASE(a_major_compaction_drops_an_expired_marker_beyond_the_minimum_of_versions) {
    create(
        {{"VERSIONS", "9"}, {"MIN_VERSIONS", "1"}, {"TTL", "60"}, {"KEEP_DELETED_CELLS", "TRUE"}});
    store({"f", "a", "newest", stamp{9'000'000'000'001}});
    store({"f", "a", "newer", stamp{9'000'000'000'000}});
    store({"f", "a", "", stamp{3}, cell_type::delete_version});
    store({"f", "b", "earliest", stamp{1}});
    grid.administer(admin::flush{things.name()});
    grid.administer(admin::compact{.regions = {things.name()}, .major = true});
    BOOST_TEST(raw_stamps() == "9000000000001 9000000000000 1 ");
}

BOOST_AUTO_TEST_CASE(no_filter_jumps_over_the_marker_of_a_family) {
    create({{"VERSIONS", "2"}});
    store({"f", "", "before the marker", stamp{5}});
    store({"f", "", "", stamp{2}, cell_type::delete_family});
    store({"f", "a", "deleted", stamp{1}});
    for (const char* jumping : {"ColumnPrefixFilter('a')", "ColumnPaginationFilter(1, 1)"}) {
        BOOST_TEST(!things.scan({.query = {.filter = parse_filter(jumping)}}).next());
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace troupe::testing
