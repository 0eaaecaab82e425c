#include <boost/test/unit_test.hpp>

#include "protocol/filter_language/parser.hpp"
#include "tests/filters/table.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

namespace troupe {
namespace {

using namespace filters;

bool means(std::string_view text, const filter& expected) {
    return encode_filter(*parse_filter(text)) == encode_filter(expected);
}

std::string complaint(std::string_view text) {
    const std::optional<error> failure = failure_of([&] { parse_filter(text); });
    return failure ? failure->what() : "none";
}

std::string repeated(std::string_view text, int times) {
    std::string all;
    for (; times > 0; --times) {
        all += text;
    }
    return all;
}

BOOST_AUTO_TEST_SUITE(language)

BOOST_AUTO_TEST_CASE(skip_and_while_bind_tighter_than_and_which_binds_tighter_than_or) {
    const filter a{page{1}};
    const filter b{page{2}};
    const filter c{page{3}};
    BOOST_TEST(
        means("PageFilter(1) OR PageFilter(2) AND PageFilter(3)", {any_of{{a, {all_of{{b, c}}}}}}));
    BOOST_TEST(means("(PageFilter(1)OR(PageFilter(2)))AND\n\tPageFilter (3)",
                     {all_of{{{any_of{{a, b}}}, c}}}));
    BOOST_TEST(means("SKIP PageFilter(1) AND WHILE SKIP(PageFilter(2))",
                     {all_of{{{skip{make_filter(a.rule)}},
                              {while_match{make_filter(skip{make_filter(b.rule)})}}}}}));
}

BOOST_AUTO_TEST_CASE(quoted_text_is_taken_byte_for_byte) {
    BOOST_TEST(means("PrefixFilter('it''s ) OR \\x00 ‘’')", {prefix{"it's ) OR \\x00 ‘’"}}));
    BOOST_TEST(means("PrefixFilter('')", {prefix{""}}));
    BOOST_TEST(means("PrefixFilter('''')", {prefix{"'"}}));
    BOOST_TEST(means("ValueFilter(<=,'binary:3:50')",
                     {value{{compare_operator::less_or_equal, {.operand = "3:50"}}}}));
}

BOOST_AUTO_TEST_CASE(optional_arguments_have_hbases_defaults) {
    BOOST_TEST(means("KeyOnlyFilter()", {key_only{false}}));
    BOOST_TEST(means("KeyOnlyFilter( TRUE )", {key_only{true}}));
    BOOST_TEST(means("TimestampsFilter()", {timestamps{}}));
    BOOST_TEST(means("TimestampsFilter(1 2,)", {timestamps{{stamp{1}, stamp{2}}}}));
    BOOST_TEST(means("DependentColumnFilter('f', 'q')", {dependent_column{"f", "q"}}));
    BOOST_TEST(means("ColumnRangeFilter('', true, 'z', false)",
                     {column_range{std::nullopt, true, "z", false}}));
}

BOOST_AUTO_TEST_CASE(a_mistake_gives_its_position_and_the_fix) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"", "1: expected a filter"},
        {"(PrefixFilter('r2')", "1: this ( is never closed"},
        {"PrefixFilter('r2'))", "19: this ) closes nothing"},
        {"PrefixFilter('r2'", "18: expected a comma or )"},
        {"PrefixFilter('r2)", "14: this quote is never closed"},
        {"PrefixFilter(‘r2’)", "14: this is a curly quote"},
        {"PrefixFilter('é’)", "16: this is a curly quote"},
        {"PrefixFilter(\"r2\")", "14: text in a filter takes single quotes"},
        {"PrefixFilter(r2)", "14: r2 needs single quotes; write PrefixFilter('prefix')"},
        {"PrefixFilter('it's')", "18: expected a comma or ) after the argument; write ''"},
        {"PrefixFilter()", "1: too few arguments"},
        {"PrefixFilter('a', 'b')", "19: too many arguments"},
        {"prefixfiltr('a')", "1: there is no filter 'prefixfiltr'; did you mean PrefixFilter?"},
        {"KeyOnlyFilter", "14: expected ( after"},
        {"KeyOnlyFilter() and KeyOnlyFilter()", "17: expected AND or OR, in capitals"},
        {"KeyOnlyFilter() AND", "20: expected a filter"},
        {"KeyOnlyFilter() AND OR KeyOnlyFilter()", "21: expected a filter"},
        {"KeyOnlyFilter(yes)", "15: expected true or false"},
        {"PageFilter(-1)", "12: expected a whole number"},
        {"PageFilter(99999999999999999999)", "12: expected a whole number"},
        {"ValueFilter(==, 'binary:1')", "13: expected one of < <= = != >= >"},
        {"ValueFilter(=, 'grey')", "16: 'grey' names no comparator"},
        {"ValueFilter(<, 'substring:a')", "13: a substring or regular expression has no order"},
    };
    for (const auto& [text, expected] : mistakes) {
        BOOST_TEST(complaint(text).starts_with("in the filter at position " + expected),
                   text << " gave " << complaint(text));
    }
}

BOOST_AUTO_TEST_CASE(every_listed_name_is_a_filter) {
    BOOST_TEST(filter_names().size() == 19);
    for (const std::string_view name : filter_names()) {
        BOOST_TEST(complaint(std::string(name) + "()").find("no filter") == std::string::npos);
    }
}

BOOST_AUTO_TEST_CASE(a_long_chain_stays_flat_and_runs) {
    const auto chain =
        parse_filter(repeated("RowFilter(=, 'binary:x') OR ", 50'000) + "RowFilter(=, 'binary:b')");
    BOOST_TEST(std::get<any_of>(chain->rule).members.size() == 50'001);
    BOOST_TEST(filtered_table("a f:a=1 | b f:a=1").keys(*decode_filter(encode_filter(*chain))) ==
               "b");
}

BOOST_AUTO_TEST_CASE(nesting_is_limited) {
    const std::string deepest = repeated("SKIP ", max_filter_nesting) + "KeyOnlyFilter()";
    BOOST_TEST(filtered_table("a f:a=1").scan(deepest) == "a f:a=");
    BOOST_TEST(complaint("SKIP " + deepest).find("nested more than 100") != std::string::npos);
    BOOST_TEST(complaint(repeated("(", 1'000'000)).find("101: the filter is nested") !=
               std::string::npos);
}

BOOST_AUTO_TEST_CASE(damaged_text_is_run_or_refused_in_one_line) {
    const filtered_table table("a f:a=1 g:b=2 | b f:a=2");
    mutator damage(3);
    int accepted = 0;
    for (int round = 0; round < 20'000; ++round) {
        const std::string text = damage(
            "(SKIP ValueFilter(!=, 'regexstring:it''s') OR TimestampsFilter(1, 2)) AND WHILE "
            "SingleColumnValueFilter('f', 'a', <=, 'binary:’', true, false)");
        const std::optional<error> failure = failure_of([&] { table.scan(text); });
        accepted += failure ? 0 : 1;
        BOOST_REQUIRE(!failure ||
                      std::string_view(failure->what()).find('\n') == std::string::npos);
    }
    BOOST_TEST(accepted > 100);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace troupe
