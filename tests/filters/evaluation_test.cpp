#include <algorithm>
#include <random>

#include <boost/test/unit_test.hpp>

#include "protocol/filter_language/parser.hpp"
#include "tests/filters/table.hpp"
#include "tests/support/failure.hpp"

namespace troupe {
namespace {

using namespace filters;
using namespace std::string_literals;

const scan reversed{.reversed = true};

struct parts {
    filtered_table table{"a1 f:x=1 f:y@2=2 f:y=9 g:x=3 | a2 f:x=2 g:z@2=1 | b1 f:y=1 g:x=1"};
};

BOOST_FIXTURE_TEST_SUITE(evaluation, parts)

BOOST_AUTO_TEST_CASE(comparing_filters_test_each_part_of_a_cell) {
    BOOST_TEST(table.scan("RowFilter(>, 'binary:a2')") == "b1 f:y=1 g:x=1");
    BOOST_TEST(table.scan("FamilyFilter(!=, 'binary:f')") == "a1 g:x=3 | a2 g:z@2=1 | b1 g:x=1");
    BOOST_TEST(table.scan("QualifierFilter(>=, 'binary:z')") == "a2 g:z@2=1");
    BOOST_TEST(table.scan("ValueFilter(>, 'binary:2')") == "a1 f:y=9 g:x=3");
}

BOOST_AUTO_TEST_CASE(key_filters_work_in_both_directions) {
    BOOST_TEST(table.keys({prefix{"a"}}) == "a1 a2");
    BOOST_TEST(table.keys({prefix{"b"}}) == "b1");
    BOOST_TEST(table.keys({prefix{"a"}}, reversed) == "a2 a1");
    BOOST_TEST(table.keys({prefix{"a10"}}).empty());
    BOOST_TEST(table.keys({inclusive_stop{"a2"}}) == "a1 a2");
    BOOST_TEST(table.keys({inclusive_stop{"a2"}}, reversed) == "b1 a2");
    BOOST_TEST(table.keys(*parse_filter("RowFilter(<=, 'binaryprefix:a')"), reversed) == "a2 a1");
    BOOST_TEST(table.keys({page{2}}) == "a1 a2");
    BOOST_TEST(table.keys({reject_all{}}).empty());
}

BOOST_AUTO_TEST_CASE(column_filters_choose_in_every_family) {
    BOOST_TEST(table.scan("ColumnPrefixFilter('y')") == "a1 f:y@2=2 f:y=9 | b1 f:y=1");
    BOOST_TEST(table.scan("ColumnPrefixFilter('y')", reversed) == "b1 f:y=1 | a1 f:y@2=2 f:y=9");
    BOOST_TEST(table.scan("MultipleColumnPrefixFilter('z', 'w')") == "a2 g:z@2=1");
    BOOST_TEST(table.scan("ColumnRangeFilter('x', false, 'z', false)") ==
               "a1 f:y@2=2 f:y=9 | b1 f:y=1");
    BOOST_TEST(table.scan("ColumnPaginationFilter(1, 1)") == "a1 f:y@2=2 | a2 g:z@2=1 | b1 g:x=1");
    BOOST_TEST(table.scan({column_pagination{2, 0, "y"}}) ==
               "a1 f:y@2=2 g:x=3 | a2 g:z@2=1 | b1 f:y=1 g:x=1");
    BOOST_TEST(table.scan("ColumnCountGetFilter(2)", {.stop = "a2"}) == "a1 f:x=1 f:y@2=2");
    BOOST_TEST(table.scan("FirstKeyOnlyFilter()") == "a1 f:x=1 | a2 f:x=2 | b1 f:y=1");
    BOOST_TEST(table.scan({first_key_matching_qualifiers{{"y"}}}) ==
               "a1 f:x=1 f:y@2=2 | a2 f:x=2 g:z@2=1 | b1 f:y=1");
}

BOOST_AUTO_TEST_CASE(timestamps_give_the_same_cells_with_hints_and_without) {
    const filtered_table versions("r f:a@9=1 f:a@7=2 f:a@5=3 f:b@8=4 f:b@3=5 f:c@5=6");
    for (const bool can_hint : {false, true}) {
        BOOST_TEST(versions.scan({timestamps{{stamp{8}, stamp{5}}, can_hint}}) ==
                   "r f:a@5=3 f:b@8=4 f:c@5=6");
    }
}

BOOST_AUTO_TEST_CASE(a_hint_from_the_column_with_the_empty_name_hides_what_it_passes) {
    const filtered_table unnamed("r f:@2=0 f:=1 f:a=2 f:b=3");
    for (const bool raw : {false, true}) {
        BOOST_TEST(unnamed.scan("ColumnCountGetFilter(2) AND ColumnPrefixFilter('b')",
                                {.query = {.raw = raw}}) == "r f:b=3");
    }
}

BOOST_AUTO_TEST_CASE(one_column_decides_for_its_row) {
    const auto keys = [&](const std::string& arguments) {
        return table.keys(*parse_filter("SingleColumnValueFilter('f', 'y', =, " + arguments + ")"));
    };
    BOOST_TEST(keys("'binary:2'") == "a1 a2");
    BOOST_TEST(keys("'binary:2', true, true") == "a1");
    BOOST_TEST(keys("'binary:9', true, true").empty());
    BOOST_TEST(keys("'binary:9', true, false") == "a1");
    BOOST_TEST(table.scan("SingleColumnValueExcludeFilter('f', 'y', =, 'binary:2', true, true)") ==
               "a1 f:x=1 g:x=3");
    BOOST_TEST(table.scan("ColumnValueFilter('f', 'y', >, 'binary:1')") == "a1 f:y@2=2 f:y=9");
    BOOST_TEST(table.scan("DependentColumnFilter('f', 'y', true, =, 'binary:9')") ==
               "a1 f:x=1 g:x=3");
}

BOOST_AUTO_TEST_CASE(key_only_changes_only_the_cells_that_its_branch_included) {
    BOOST_TEST(table.scan("PrefixFilter('b') AND KeyOnlyFilter()") == "b1 f:y= g:x=");
    BOOST_TEST(filtered_table("r f:a=long f:b=x").scan("KeyOnlyFilter(true)") ==
               R"(r f:a=\x00\x00\x00\x04 f:b=\x00\x00\x00\x01)");
    BOOST_TEST(table.scan("ColumnPrefixFilter('z') AND KeyOnlyFilter() OR PrefixFilter('b')") ==
               "a2 g:z@2= | b1 f:y=1 g:x=1");
}

BOOST_AUTO_TEST_CASE(skip_drops_a_row_and_while_ends_the_scan) {
    BOOST_TEST(table.keys(*parse_filter("SKIP ValueFilter(!=, 'binary:2')")) == "b1");
    BOOST_TEST(table.keys(*parse_filter("WHILE RowFilter(!=, 'binary:a2')")) == "a1");
    BOOST_TEST(table.scan("WHILE ValueFilter(!=, 'binary:9')") == "a1 f:x=1 f:y@2=2");
}

BOOST_AUTO_TEST_CASE(a_filter_that_judges_rows_may_take_all_or_some_of_their_families) {
    const std::string first_two = "a1 f:x=1 f:y@2=2 f:y=9 g:x=3 | a2 f:x=2 g:z@2=1";
    BOOST_TEST(table.scan("PageFilter(2)") == first_two);
    BOOST_TEST(table.scan("WHILE RowFilter(<, 'binary:b')") == first_two);
    BOOST_TEST(table.scan("WHILE PageFilter(2)") == first_two);
    BOOST_TEST(table.scan("PageFilter(1) AND FamilyFilter(=, 'binary:g')") == "a1 g:x=3");
    BOOST_TEST(table.scan("SKIP FamilyFilter(=, 'binary:f')").empty());
    const filtered_table uneven("r1 f:a=1 | r2 f:a=2 g:a=3 | r3 f:a=4");
    BOOST_TEST(uneven.scan("SKIP FamilyFilter(=, 'binary:f')") == "r1 f:a=1 | r3 f:a=4");
    BOOST_TEST(uneven.scan("WHILE FamilyFilter(=, 'binary:f')") == "r1 f:a=1 | r2 f:a=2");
}

BOOST_AUTO_TEST_CASE(the_order_within_and_matters_to_a_filter_that_counts) {
    BOOST_TEST(table.scan("QualifierFilter(=, 'binary:y') AND FirstKeyOnlyFilter()") ==
               "a1 f:y@2=2 | b1 f:y=1");
    BOOST_TEST(table.scan("FirstKeyOnlyFilter() AND QualifierFilter(=, 'binary:y')") == "b1 f:y=1");
}

BOOST_AUTO_TEST_CASE(or_does_not_show_a_member_the_cells_that_it_moved_past) {
    BOOST_TEST(table.scan("ColumnPaginationFilter(1, 1) OR ValueFilter(=, 'binary:3')",
                          {.stop = "a2"}) == "a1 f:y@2=2 g:x=3");
    BOOST_TEST(table.scan("ColumnPrefixFilter('z') OR ColumnPrefixFilter('y')") ==
               "a1 f:y@2=2 f:y=9 | a2 g:z@2=1 | b1 f:y=1");
}

BOOST_AUTO_TEST_CASE(while_sees_the_cells_of_a_row_whose_key_another_member_rejected) {
    BOOST_TEST(table.scan("WHILE ValueFilter(!=, 'binary:2') AND PrefixFilter('b')").empty());
}

BOOST_AUTO_TEST_CASE(a_column_count_ends_the_scan_of_the_families_that_pass_it) {
    const filtered_table wide("a f:a=1 f:b=2 | b f:a=3 g:a=4 | c g:a=5 g:b=6 | d g:a=7");
    BOOST_TEST(wide.scan("ColumnCountGetFilter(1)") == "a f:a=1 | b g:a=4 | c g:a=5");
}

BOOST_AUTO_TEST_CASE(an_empty_list_passes_everything) {
    BOOST_TEST(table.keys({all_of{}}) == "a1 a2 b1");
    BOOST_TEST(table.keys({any_of{}}) == "a1 a2 b1");
}

BOOST_AUTO_TEST_CASE(a_random_row_filter_keeps_about_its_share) {
    std::string rows;
    for (int number = 0; number < 2000; ++number) {
        rows += " r" + std::to_string(number) + " f:a=1";
    }
    const filtered_table many(rows);
    const auto kept = [&](float chance) {
        return std::ranges::count(many.keys({random_row{chance}}), 'r');
    };
    BOOST_TEST(kept(0) == 0);
    BOOST_TEST(kept(1) == 2000);
    BOOST_TEST(std::abs(kept(0.25F) - 500) < 200);
}

/// Every key of three letters from a to d.
std::vector<std::string> all_keys() {
    std::vector<std::string> keys;
    keys.reserve(64);
    for (int number = 0; number < 64; ++number) {
        keys.push_back(
            {char('a' + (number / 16)), char('a' + (number / 4 % 4)), char('a' + (number % 4))});
    }
    return keys;
}

template <class Predicate>
std::string joined(const std::vector<std::string>& keys, Predicate passes, std::string_view end) {
    std::string text;
    for (const std::string& key : keys) {
        text += passes(key) ? (text.empty() ? "" : " ") + key + std::string(end) : "";
    }
    return text;
}

BOOST_AUTO_TEST_CASE(jumping_filters_find_the_rows_that_a_test_of_each_key_finds) {
    std::vector<std::string> keys = all_keys();
    const filtered_table full(joined(keys, [](const auto&) { return true; }, " f:a=1 g:a=1"));
    std::mt19937 random(7);
    const auto key = [&] { return keys[random() % keys.size()]; };
    for (int round = 0; round < 300; ++round) {
        fuzzy_row fuzzy;
        multi_row_range ranges;
        for (auto left = 1 + (random() % 3); left > 0; --left) {
            fuzzy.keys.push_back(
                {key(), {char(random() % 2), char(random() % 2), char(round % 2)}});
            const auto [start, stop] = std::minmax({key(), key()});
            ranges.ranges.push_back({random() % 9 == 0 ? "" : start, random() % 2 == 0,
                                     random() % 9 == 0 ? "" : stop,
                                     start == stop || random() % 2 == 0});
        }
        const auto is_like = [&](const std::string& row) {
            return std::ranges::any_of(fuzzy.keys, [&](const fuzzy_key& like) {
                return std::ranges::all_of(std::array{0, 1, 2}, [&](int at) {
                    return like.mask[at] == 1 || like.bytes[at] == row[at];
                });
            });
        };
        const auto is_within = [&](const std::string& row) {
            return std::ranges::any_of(ranges.ranges, [&](const row_range& range) {
                return (row > range.start || (range.include_start && row == range.start)) &&
                       (range.stop.empty() || row < range.stop ||
                        (range.include_stop && row == range.stop));
            });
        };
        const auto is_either = [&](const std::string& row) {
            return is_like(row) || is_within(row);
        };
        BOOST_TEST_INFO_SCOPE("round " << round);
        BOOST_TEST(full.keys({fuzzy}) == joined(keys, is_like, ""));
        BOOST_TEST(full.keys({ranges}) == joined(keys, is_within, ""));
        BOOST_TEST(full.keys({any_of{{{fuzzy}, {ranges}}}}) == joined(keys, is_either, ""));
        BOOST_TEST(full.keys({ranges}, reversed) ==
                   joined({keys.rbegin(), keys.rend()}, is_within, ""));
    }
}

BOOST_AUTO_TEST_CASE(a_filter_that_cannot_run_is_refused_with_the_reason) {
    const auto refuses = [&](const filter& test, std::string_view reason) {
        return reports(failure_of([&] { table.scan(test); }), error_code::invalid_argument, reason);
    };
    BOOST_TEST(refuses({fuzzy_row{}}, "no keys"));
    BOOST_TEST(refuses({fuzzy_row{{{"ab", "\0"s}}}}, "mask of 1 bytes"));
    BOOST_TEST(refuses({multi_row_range{}}, "no ranges"));
    BOOST_TEST(refuses({multi_row_range{{{"b", true, "a", true}}}}, "lower key first"));
    BOOST_TEST(refuses({skip{}}, "has no filter"));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace troupe
