// What is kept and what is read of a column's history.
#include <functional>

#include <boost/test/unit_test.hpp>

#include "protocol/model/filter.hpp"
#include "tests/region/shorthand.hpp"

namespace troupe {

using namespace std::chrono_literals;

namespace {

using step = std::function<void(fake_node&)>;

/// Checks the result with nothing, a flush or a major compaction after each step, in every way.
void check_however_stored(const attribute_map& family, const std::vector<step>& steps,
                          const query& asked, const std::string& expected) {
    std::size_t ways = 1;
    for (std::size_t count = 0; count < steps.size(); ++count) {
        ways *= 3;
    }
    for (std::size_t way = 0; way < ways; ++way) {
        fake_node node(one_family(family));
        std::size_t digits = way;
        for (const step& each : steps) {
            each(node);
            if (digits % 3 > 0) {
                node.flush();
            }
            if (digits % 3 > 1) {
                node.major_compact();
            }
            digits /= 3;
        }
        BOOST_TEST(values(node, asked) == expected,
                   "in way " << way << ": " << values(node, asked));
    }
}

step doing(write asked) {
    return [asked = std::move(asked)](fake_node& node) { node.execute(asked); };
}

step putting(const char* value, std::chrono::milliseconds time_to_live = cell::forever) {
    return [=](fake_node& node) { node.execute(put_at(raw(latest_stamp), value, time_to_live)); };
}

step waiting(std::chrono::milliseconds time) {
    return [time](fake_node& node) { node.pass_time(time); };
}

/// Columns on both sides of `q`, whose value is the first letter of their names.
step widening(int before, int after, std::int64_t at) {
    mutation added{.kind = mutation_kind::put, .row = "r"};
    for (int number = 0; number < before + after; ++number) {
        const std::string letter = number < before ? "a" : "z";
        added.cells.add({"f", letter + std::to_string(number), letter, stamp{at}});
    }
    return doing({.mutations = {added}});
}

std::string repeated(std::string_view text, int times) {
    std::string joined;
    for (; times > 0; --times) {
        joined += text;
    }
    return joined;
}

const step put_old = doing(put_at(10, "old"));
const step put_new = doing(put_at(20, "new"));
const query every_version{.versions = all_versions};
const query before_20{.time = {stamp{0}, stamp{20}}};

} // namespace

BOOST_AUTO_TEST_CASE(an_overwritten_value_does_not_come_back_in_a_time_range) {
    check_however_stored({}, {put_old, put_new}, before_20, "");
}

BOOST_AUTO_TEST_CASE(an_overwritten_value_does_not_come_back_when_the_new_one_is_deleted) {
    for (const write& removal : {delete_at(20, cell_type::delete_version),
                                 delete_at(raw(latest_stamp), cell_type::delete_version),
                                 delete_at(20, cell_type::delete_family_version)}) {
        check_however_stored({}, {put_old, put_new, doing(removal)}, every_version, "");
        check_however_stored({}, {put_old, put_new, doing(removal), doing(put_at(5, "later"))},
                             every_version, "later");
    }
}

BOOST_AUTO_TEST_CASE(an_overwritten_value_does_not_come_back_when_the_new_one_expires) {
    check_however_stored({}, {put_old, putting("new", 1s), waiting(1s)}, every_version, "new");
    check_however_stored({}, {put_old, putting("new", 1s), waiting(2s)}, every_version, "");
    check_however_stored({}, {putting("old"), putting("new", 1s), waiting(2s)}, every_version, "");
    check_however_stored({}, {putting("old", 1s), putting("new"), waiting(2s)}, every_version,
                         "new");
}

BOOST_AUTO_TEST_CASE(with_several_versions_a_version_delete_uncovers_the_one_before) {
    check_however_stored({{"VERSIONS", "2"}},
                         {put_old, put_new, doing(delete_at(20, cell_type::delete_version))}, {},
                         "old");
}

BOOST_AUTO_TEST_CASE(a_wide_row_reads_the_same_wherever_its_pieces_divide_it) {
    const attribute_map two{{"VERSIONS", "2"}};
    for (const int before : {62, 63, 64}) {
        const step wide = widening(before, 150, 30);
        const auto around = [before](std::string_view middle) {
            return repeated("a ", before).append(middle).append(repeated(" z", 150), 1);
        };
        check_however_stored(two, {wide, put_old, put_new}, {}, around("new "));
        check_however_stored(two, {wide, put_old, put_new}, every_version, around("new old "));
        check_however_stored(two, {wide, put_old, doing(delete_at(10, cell_type::delete_version))},
                             {}, around(""));
    }
    write removal = make_delete("r");
    removal.mutations[0].row_stamp = stamp{20};
    check_however_stored(two, {widening(0, 200, 10), doing(put_at(30, "newest")), doing(removal)},
                         {}, "newest");
}

BOOST_AUTO_TEST_CASE(a_delete_masks_a_later_put_until_a_major_compaction) {
    fake_node node(one_family());
    node.execute(delete_at(20, cell_type::delete_column));
    node.flush();
    node.execute(put_at(10, "masked"));
    BOOST_TEST(values(node).empty());
    BOOST_TEST(values(node, {.raw = true}) == "- masked");
    node.flush();
    node.major_compact();
    BOOST_TEST(values(node, {.raw = true}).empty());
    node.execute(put_at(10, "seen"));
    BOOST_TEST(values(node) == "seen");
}

BOOST_AUTO_TEST_CASE(a_purge_holds_from_its_commit_though_the_markers_are_still_there) {
    fake_node node(one_family());
    node.execute(delete_at(20, cell_type::delete_column));
    node.flush();
    node.execute(put_at(10, "unflushed"));
    fake_node::begin(node.region_holding("r"), node_call::compact{.major = true});
    BOOST_TEST(values(node).empty());
    node.step();
    BOOST_TEST(values(node) == "unflushed");
    node.restart();
    BOOST_TEST(values(node) == "unflushed");
    node.flush();
    node.restart();
    node.divide({"m"});
    BOOST_TEST(values(node) == "unflushed");
    BOOST_TEST(values(node, {.raw = true}) == "- unflushed");
    node.major_compact();
    BOOST_TEST(values(node, {.raw = true}) == "unflushed");
    BOOST_TEST(node.store_holding("r").view()->families.front().purges.empty());
}

BOOST_AUTO_TEST_CASE(a_purge_does_not_reach_the_rows_that_a_merge_brings) {
    fake_node node(one_family());
    node.divide({"m"});
    node.execute(delete_at(20, cell_type::delete_column));
    node.execute(make_put("a", {{"f:q", "other"}}));
    node.flush();
    node.execute(put_at(10, "masked"));
    fake_node::begin(node.region_holding("a"), node_call::compact{.major = true});
    node.step();
    node.restart();
    node.divide({});
    BOOST_REQUIRE(node.store_holding("r").view()->families.front().purges.size() == 1);
    BOOST_TEST(values(node).empty());
}

BOOST_AUTO_TEST_CASE(a_filter_that_jumps_from_the_unnamed_column_does_not_miss_a_family_delete) {
    check_however_stored({},
                         {put_old, doing(delete_at(20, cell_type::delete_family)),
                          doing(make_put("r", {{"f:", "unnamed"}}))},
                         {.filter = make_filter(filters::column_prefix{"q"})}, "");
}

BOOST_AUTO_TEST_CASE(with_new_version_behavior_a_delete_reaches_only_earlier_puts) {
    check_however_stored({{"NEW_VERSION_BEHAVIOR", "true"}},
                         {put_new, doing(delete_at(30, cell_type::delete_family)), put_old},
                         every_version, "old");
}

BOOST_AUTO_TEST_CASE(keep_deleted_cells_serves_reads_of_the_time_before_the_delete) {
    const attribute_map keeping{{"KEEP_DELETED_CELLS", "TRUE"}, {"VERSIONS", "3"}};
    for (const cell_type type : {cell_type::delete_column, cell_type::delete_family}) {
        const std::vector<step> steps{put_old, doing(delete_at(20, type))};
        check_however_stored(keeping, steps, every_version, "");
        check_however_stored(keeping, steps, before_20, "old");
        check_however_stored(keeping, steps, {.versions = all_versions, .raw = true}, "- old");
        check_however_stored({{"VERSIONS", "3"}}, steps, before_20, "");
    }
}

BOOST_AUTO_TEST_CASE(min_versions_outlive_the_time_to_live) {
    const std::vector<step> steps{put_old, put_new, putting("fresh")};
    const auto family = [](const char* least) {
        return attribute_map{{"VERSIONS", "5"}, {"MIN_VERSIONS", least}, {"TTL", "60"}};
    };
    check_however_stored(family("0"), steps, every_version, "fresh");
    check_however_stored(family("2"), steps, every_version, "fresh new");
    check_however_stored(family("1"), {put_old, putting("last"), waiting(61s)}, every_version,
                         "last");
}

} // namespace troupe
