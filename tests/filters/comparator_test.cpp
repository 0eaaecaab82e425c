#include <boost/test/unit_test.hpp>

#include "persistence/read/filter/byte_test.hpp"
#include "persistence/read/filter/java_pattern.hpp"
#include "persistence/read/row_filter.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

namespace troupe::filtering {
namespace {

using namespace std::string_literals;
using enum comparator_kind;

/// The sign of "stored minus operand".
int order(const comparator& with, std::string_view stored) {
    const int compared = byte_test({compare_operator::equal, with}).compare(stored);
    return (compared < 0) - (compared > 0);
}

bool matches(const comparator& with, std::string_view stored) {
    return byte_test({compare_operator::equal, with}).passes(stored);
}

bool finds(const std::string& pattern, std::string_view stored,
           std::uint32_t flags = java_flag::dot_all) {
    return matches({comparator_kind::regex, pattern, 0, flags}, stored);
}

std::string decimal(std::int64_t unscaled, std::int32_t scale) {
    return encode_counter(scale).substr(4) + encode_counter(unscaled);
}

BOOST_AUTO_TEST_SUITE(comparators)

BOOST_AUTO_TEST_CASE(bytes_compare_unsigned_and_in_part) {
    BOOST_TEST(order({binary, "a"}, "\xff") == 1);
    BOOST_TEST(order({binary, "ab"}, "a") == -1);
    BOOST_TEST(order({binary_prefix, "ab"}, "abc") == 0);
    BOOST_TEST(order({binary_prefix, "ab"}, "a") == -1);
    BOOST_TEST(order({binary_component, "bc", 1}, "abcd") == 0);
    BOOST_TEST(order({binary_component, "bc", 9}, "abcd") == -1);
}

BOOST_AUTO_TEST_CASE(no_op_and_the_null_comparator_match_nothing) {
    BOOST_TEST(!byte_test({compare_operator::no_op, {binary, "a"}}).passes("a"));
    BOOST_TEST(!matches({null}, ""));
    BOOST_TEST(byte_test({compare_operator::not_equal, {null}}).passes(""));
}

BOOST_AUTO_TEST_CASE(bit_comparators_match_if_a_bit_is_left) {
    BOOST_TEST(matches({bit_and, "\1\4"}, "\2\6"));
    BOOST_TEST(!matches({bit_and, "\1\4"}, "\2\3"));
    BOOST_TEST(!matches({bit_or, "\0"s}, "\0"s));
    BOOST_TEST(!matches({bit_xor, "ab"}, "ab"));
    BOOST_TEST(!matches({bit_xor, "ab"}, "c"));
}

BOOST_AUTO_TEST_CASE(numbers_compare_by_value) {
    BOOST_TEST(order({long_integer, encode_counter(1)}, encode_counter(-1)) == -1);
    BOOST_TEST(order({big_decimal, decimal(150, 2)}, decimal(15, 1)) == 0);
    BOOST_TEST(order({big_decimal, decimal(-150, 2)}, decimal(-16, 1)) == -1);
    BOOST_TEST(order({big_decimal, decimal(999, 0)}, decimal(1, -3)) == 1);
    BOOST_TEST(order({big_decimal, decimal(0, 5)}, decimal(0, -5)) == 0);
    BOOST_TEST(order({big_decimal, decimal(1, 2'000'000'000)}, decimal(1, -2'000'000'000)) == 1);
}

BOOST_AUTO_TEST_CASE(a_value_that_is_not_a_number_fails_the_read) {
    for (const comparator& with :
         {comparator{long_integer, encode_counter(1)}, comparator{big_decimal, decimal(1, 0)}}) {
        BOOST_TEST(reports(failure_of([&] { order(with, "abc"); }), error_code::invalid_argument,
                           "'abc'"));
    }
}

BOOST_AUTO_TEST_CASE(a_substring_is_literal_and_ignores_case) {
    BOOST_TEST(matches({substring, "a.É"}, "xA.éy"));
    BOOST_TEST(!matches({substring, "a.c"}, "abc"));
    BOOST_TEST(matches({substring, "\\E("}, "\xff\\e("));
    BOOST_TEST(matches({substring, ""}, ""));
}

BOOST_AUTO_TEST_CASE(patterns_are_read_as_java_reads_them) {
    BOOST_TEST(finds("(?<=a)b(?!c)", "abd"));
    BOOST_TEST(finds(R"(^\p{Alpha}\P{Digit}[\p{Punct}x]$)", "ab!"));
    BOOST_TEST(finds(R"(^\p{IsLatin}\p{Lu}\p{javaLowerCase}$)", "éÉé"));
    BOOST_TEST(finds(R"(^\u00e9\0101\x41\uD83D\uDE00$)", "éAA😀"));
    BOOST_TEST(finds(R"(^\Q[a]*\E+$)", "[a]**"));
    BOOST_TEST(finds("^[a-z&&[^e]]+$", "abc"));
    BOOST_TEST(!finds("^[a-z&&[^e]]+$", "abe"));
    BOOST_TEST(finds("^[a[x-z]]{2}[^a[b]]$", "ayc"));
    BOOST_TEST(!finds("[^a[b]]", "ab"));
    BOOST_TEST(finds("^[]:^]+$", "]:^"));
}

BOOST_AUTO_TEST_CASE(javas_flags_apply) {
    using namespace java_flag;
    BOOST_TEST(finds("a.b", "a\nb"));
    BOOST_TEST(!finds("a.b", "a\rb", 0));
    BOOST_TEST(finds("a.b", "a\rb", unix_lines));
    BOOST_TEST(finds("^b$", "a\nb\nc", multiline));
    BOOST_TEST(finds("a b # [ note", "ab", comments));
    BOOST_TEST(finds("a.(", "A.(", literal | case_insensitive));
    BOOST_TEST(!finds("é", "É", case_insensitive));
    BOOST_TEST(finds("é", "É", case_insensitive | unicode_case));
    BOOST_TEST(finds("(?iu)é", "É"));
    BOOST_TEST(!finds("\\w", "é"));
    BOOST_TEST(finds("(?U)\\w", "é"));
}

BOOST_AUTO_TEST_CASE(stored_bytes_are_decoded_before_they_are_matched) {
    BOOST_TEST(finds("^a.b$", "a\xff"s + "b"));
    BOOST_TEST(finds("^\\uFFFD\\uFFFDx$", "\xe2\x82\xed\xa0\x80x"));
    BOOST_TEST(matches({comparator_kind::regex, "^\\xff\\x00$", 0, 32, "ISO-8859-1"}, "\xff\0"s));
    BOOST_TEST(matches({comparator_kind::regex, "^ab$", 0, 32, "UTF-16BE"}, "\0a\0b"s));
    BOOST_TEST(
        reports(failure_of([] { matches({comparator_kind::regex, "", 0, 0, "Elvish"}, ""); }),
                error_code::unsupported, "'Elvish'"));
}

BOOST_AUTO_TEST_CASE(a_pattern_that_is_malformed_or_runs_away_is_refused) {
    for (const char* pattern : {"(a", "[a", "a\\", "\\u12", "(*LIMIT_MATCH=1)", "\\C"}) {
        BOOST_TEST(reports(failure_of([&] { finds(pattern, ""); }), error_code::invalid_argument,
                           "is malformed"));
    }
    BOOST_TEST(reports(failure_of([] { finds("^(a|a?)+$", std::string(60, 'a') + "!"); }),
                       error_code::too_large, "backtracks"));
    BOOST_TEST(finds("^.*x.*$", "x" + std::string(5 << 20, 'a')));
}

BOOST_AUTO_TEST_CASE(a_pattern_that_is_slow_at_every_position_of_a_long_value_is_refused) {
    const std::string value = std::string(4 << 20, 'a') + "!b";
    BOOST_TEST(reports(failure_of([&] { finds("(?:a|c){1,9}+a*+[bc]", value); }),
                       error_code::too_large, "backtracks"));
    BOOST_TEST(finds("!b$", value));
    BOOST_TEST(!finds("!c", value));
}

BOOST_AUTO_TEST_CASE(damaged_patterns_and_values_are_matched_or_refused) {
    mutator damage(11);
    int matched = 0;
    for (int round = 0; round < 3000; ++round) {
        const std::string pattern = damage(R"((?iu)^[a-z&&[^\p{Digit}é]]\Qx\E\u0041\012|é.)");
        const std::string stored = damage("é😀 bxA\n");
        matched += failure_of([&] { finds(pattern, stored, round % 128); }) ? 0 : 1;
    }
    BOOST_TEST(matched > 300);
}

BOOST_AUTO_TEST_CASE(a_condition_compares_its_operand_with_the_stored_value) {
    using enum compare_operator;
    const auto asks = [](compare_operator op, const std::string& operand) {
        return condition{.op = op, .comparator = {binary, operand}};
    };
    BOOST_TEST(holds(asks(less, "1"), "2"));
    BOOST_TEST(!holds(asks(greater, "1"), "2"));
    BOOST_TEST(!holds(asks(not_equal, "1"), std::nullopt));
    BOOST_TEST(holds(asks(equal, ""), std::nullopt));
    BOOST_TEST(holds(asks(greater, ""), ""));
    BOOST_TEST(holds(asks(not_equal, ""), "2"));
    BOOST_TEST(!holds(asks(not_equal, ""), std::nullopt));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace troupe::filtering
