#include <bit>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include <boost/test/unit_test.hpp>
#include <protozero/pbf_writer.hpp>

#include "persistence/read/row_filter.hpp"
#include "protocol/hbase/filter_codec.hpp"
#include "protocol/hbase/read_requests.hpp"
#include "protocol/hbase/spark_filter.hpp"
#include "protocol/hbase/wire.hpp"
#include "tests/filters/table.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

namespace troupe {
namespace {

using namespace std::string_literals;
using strings = std::vector<std::string>;

const std::string class_name = "org.apache.hadoop.hbase.spark.SparkSQLPushDownFilter";
const std::string stock_encoder = "org.apache.hadoop.hbase.spark.datasources.NaiveEncoder";

/// Names f:a `a`, g:b `b` and the row key `id`.
std::string sent(const std::string& clause, const strings& operands = {},
                 const std::string& encoder = stock_encoder) {
    std::string bytes;
    protozero::pbf_writer message(bytes);
    message.add_bytes(1, clause);
    for (const std::string& operand : operands) {
        message.add_bytes(2, operand);
    }
    for (const strings& names : {strings{"g", "b", "b"}, {"", "key", "id"}, {"f", "a", "a"}}) {
        protozero::pbf_writer mapping(message, 3);
        for (std::uint32_t field = 1; field <= 3; ++field) {
            mapping.add_bytes(field, names[field - 1]);
        }
    }
    message.add_bytes(4, encoder);
    return bytes;
}

filter where(const std::string& clause, const strings& operands = {},
             const std::string& encoder = stock_encoder) {
    return *hbase::decode_hbase_filter(class_name, sent(clause, operands, encoder));
}

/// A 1 for each value of `a` that passes, and a 0 for each that does not.
std::string passing(const filter& test, const strings& values) {
    const auto running = make_row_filter(*decode_filter(encode_filter(test)), false);
    std::string marks;
    for (const std::string& value : values) {
        running->start_row();
        running->judge("r", {.family = "f", .qualifier = "a", .value = value});
        marks += running->rejects_row() ? '0' : '1';
    }
    return marks;
}

template <class Number>
std::string bytes_of(Number number) {
    std::string bytes;
    if constexpr (std::is_same_v<Number, float>) {
        hbase::append_big_endian(bytes, std::bit_cast<std::int32_t>(number));
    } else if constexpr (std::is_same_v<Number, double>) {
        hbase::append_big_endian(bytes, std::bit_cast<std::int64_t>(number));
    } else {
        hbase::append_big_endian(bytes, number);
    }
    return bytes;
}

template <class Number>
strings all_bytes(std::initializer_list<Number> numbers) {
    strings all;
    for (const Number number : numbers) {
        all.push_back(bytes_of(number));
    }
    return all;
}

/// For the operators <, <=, > and >=.
std::string orders(const std::string& operand, const strings& values) {
    std::string marks;
    for (const std::string op : {"<", "<=", ">", ">="}) {
        marks += (marks.empty() ? "" : " ") + passing(where("a " + op + " 0", {operand}), values);
    }
    return marks;
}

template <class Number>
std::string orders_around_minus_two(const std::string& operand) {
    using limits = std::numeric_limits<Number>;
    return orders(operand, all_bytes<Number>({limits::lowest(), -3, -2, 0, limits::max()}));
}

template <class Real>
void check_reals(char code) {
    using limits = std::numeric_limits<Real>;
    const Real nan = limits::quiet_NaN();
    const strings values = all_bytes<Real>({-1, Real{-0.0}, 0, limits::infinity(), nan, -nan});
    BOOST_TEST(orders(code + bytes_of<Real>(0), values) == "100000 111000 000111 011111");
    BOOST_TEST(orders(code + bytes_of(nan), values) == "111100 111111 000000 000011");
    BOOST_TEST(passing(where("a == 0", {bytes_of<Real>(0)}), {values[0], values[1]}) == "01");
    BOOST_TEST(passing(where("a == 0", {bytes_of(nan)}), values) == "000011");
}

std::string chain(std::size_t depth) {
    std::string clause;
    for (std::size_t level = 0; level < depth; ++level) {
        clause += "( ";
    }
    clause += "a == 0";
    for (std::size_t level = 0; level < depth; ++level) {
        clause += " OR a == 1 )";
    }
    return clause;
}

/// Asks for f:a and g:b, a cell at a time.
scan connector_scan(const std::string& clause) {
    std::string bytes;
    protozero::pbf_writer message(bytes);
    for (const strings& names : {strings{"f", "a"}, {"g", "b"}}) {
        protozero::pbf_writer column(message, 1);
        column.add_bytes(1, names[0]);
        column.add_bytes(2, names[1]);
    }
    {
        protozero::pbf_writer instance(message, 5);
        instance.add_bytes(1, class_name);
        instance.add_bytes(2, sent(clause, {"y"}));
    }
    message.add_uint32(9, 1);
    return hbase::decode_scan(bytes).scan;
}

BOOST_AUTO_TEST_SUITE(spark_filter)

BOOST_AUTO_TEST_CASE(numbers_of_every_type_are_ordered_with_their_sign) {
    const std::string expected = "11000 11100 00011 00111";
    BOOST_TEST(orders_around_minus_two<std::int8_t>("\x09-2") == expected);
    BOOST_TEST(orders_around_minus_two<std::int16_t>("\x01\xff\xfe") == expected);
    BOOST_TEST(orders_around_minus_two<std::int32_t>("\x02\xff\xff\xff\xfe") == expected);
    BOOST_TEST(orders_around_minus_two<std::int64_t>('\3' + bytes_of(std::int64_t{-2})) ==
               expected);
    BOOST_TEST(orders_around_minus_two<float>('\4' + bytes_of(-2.0F)) == expected);
    BOOST_TEST(orders_around_minus_two<double>('\5' + bytes_of(-2.0)) == expected);
}

BOOST_AUTO_TEST_CASE(zeros_are_equal_and_nan_is_the_greatest_number) {
    check_reals<float>('\4');
    check_reals<double>('\5');
}

BOOST_AUTO_TEST_CASE(negative_integers_are_not_taken_for_nans) {
    BOOST_TEST(passing(where("a == 0", {bytes_of(-2)}), all_bytes({-3, -2, -1})) == "010");
    BOOST_TEST(passing(where("a == 0", {bytes_of(-2L)}), all_bytes({-3L, -2L, -1L})) == "010");
}

BOOST_AUTO_TEST_CASE(any_byte_but_zero_is_true) {
    const strings values{"\0"s, "\1", "\xff"};
    BOOST_TEST(orders("\0\xff"s, values) == "100 111 000 011");
    BOOST_TEST(passing(where("a == 0", {"\xff"}), values) == "011");
    BOOST_TEST(passing(where("a == 0", {"\0"s}), values) == "100");
}

BOOST_AUTO_TEST_CASE(text_is_compared_by_its_bytes) {
    const strings values{"", "l", "m", "mm", "é"};
    BOOST_TEST(orders("\6m", values) == "01000 01100 00011 00111");
    BOOST_TEST(passing(where("a == 0", {"m"}), values) == "00100");
    BOOST_TEST(passing(where("a != 0", {"m"}), values) == "01011");
    BOOST_TEST(passing(where("a startsWith 0", {"m"}), values) == "00110");
}

BOOST_AUTO_TEST_CASE(a_date_matches_at_any_time_of_its_day_in_any_zone) {
    constexpr std::int64_t hour = 3'600'000;
    constexpr std::int64_t day = 1'709'164'800'000; // 2024-02-29 in UTC
    const strings values =
        all_bytes({day - 48 * hour, day - 14 * hour, day + 35 * hour, day + 72 * hour});
    BOOST_TEST(orders("\x09"s + "2024-02-29", values) == "1110 1110 0111 0111");
    BOOST_TEST(passing(where("a == 0", {bytes_of(day)}),
                       all_bytes({day - 1, day, day + 23 * hour, day + 25 * hour})) == "0110");
    BOOST_TEST(passing(where("a == 0", {bytes_of(day + 1)}), all_bytes({day + 1, day + 2})) ==
               "10");
}

BOOST_AUTO_TEST_CASE(what_cannot_be_judged_is_left_to_spark) {
    const std::string five = '\2' + bytes_of(5);
    BOOST_TEST(passing(where("a > 0", {five}), {bytes_of(4), "abc"}) == "01");
    for (const filter& test :
         {where("a > 0", {five}, "my.Encoder"), where("a > 0", {"\x09many"}), where("a > 0", {""}),
          where("a > 0", {"\x02x"}), where("a > 0", {"\x09"s + "1500-01-01"}),
          where("unmapped == 0", {"x"}), where("id > 0", {"\6z"}), where("dummy Pass -1")}) {
        BOOST_TEST(passing(test, {bytes_of(4)}) == "1");
    }
}

BOOST_AUTO_TEST_CASE(the_newest_version_counts_and_an_empty_one_is_null) {
    const filtered_table table("r1 f:a@2=x f:a=y | r2 f:a@2= f:a=x | r3 g:b=x");
    BOOST_TEST(table.keys(where("a == 0", {"x"})) == "r1");
    BOOST_TEST(table.keys(where("a == 0", {"y"})).empty());
    BOOST_TEST(table.keys(where("a isNull")) == "r2 r3");
    BOOST_TEST(table.keys(where("a isNotNull")) == "r1");
}

BOOST_AUTO_TEST_CASE(and_and_or_nest_across_families_and_fields_of_the_key) {
    const filtered_table table("ab1 f:a=x g:b=x | ab2 f:a=x g:b=y | cd1 f:a=y g:b=y | cd2 g:b=x");
    BOOST_TEST(table.keys(where("( a == 0 AND b == 1 )", {"x", "y"})) == "ab2");
    BOOST_TEST(table.keys(where("( ( a == 1 OR a isNull ) AND ( b == 0 OR id == 2 ) )",
                                {"x", "y", "cd1"})) == "cd1 cd2");
    BOOST_TEST(table.keys(where("( id == 0 OR a == 1 )", {"2", "y"})) == "ab2 cd1 cd2");
    BOOST_TEST(table.keys(where("id startsWith 0", {"ab"})) == "ab1 ab2");
}

BOOST_AUTO_TEST_CASE(is_null_finds_rows_that_have_none_of_the_columns_read) {
    const filtered_table table("r1 f:a=x f:c=1 | r2 f:c=1 f:d=2 g:c=3 | r3 f:c=1 f:d=2 g:b=y");
    const scan bare = connector_scan("a isNull");
    BOOST_TEST(table.scan(*bare.query.filter, bare) == "r2 f:c=1 | r3 f:c=1 g:b=y");
    const scan narrow = connector_scan("( a isNull AND b == 0 )");
    BOOST_TEST(narrow.query.families.size() == 2U);
    BOOST_TEST(table.scan(*narrow.query.filter, narrow) == "r3 g:b=y");
}

BOOST_AUTO_TEST_CASE(a_clause_is_served_up_to_its_limits) {
    BOOST_TEST(passing(where(chain(hbase::max_spark_nesting), {"x", "y"}), {"x", "y", "z"}) ==
               "110");
    BOOST_TEST(reports(failure_of([] { where(chain(hbase::max_spark_nesting + 1), {"x", "y"}); }),
                       error_code::too_large, "nested more than 10000"));
    BOOST_TEST(reports(failure_of([] { where(chain(65), {"x", std::string(1 << 20, 'y')}); }),
                       error_code::too_large, "more than 64 MiB"));
}

BOOST_AUTO_TEST_CASE(a_malformed_clause_is_refused) {
    for (const std::string clause :
         {"", "a", "a ==", "a == 1", "a == -1", "a == 0x", "a like 0", "a == 0 )", "( a == 0 )",
          "( a == 0 XOR a == 0 )", "( a == 0 AND a == 0", "( a == 0 AND a == 0 AND a == 0 )"}) {
        BOOST_TEST(reports(failure_of([&] { where(clause, {"x"}); }), error_code::invalid_argument,
                           "clause is malformed"),
                   clause);
    }
}

BOOST_AUTO_TEST_CASE(a_damaged_filter_is_refused_or_runs) {
    const std::string message =
        sent("( ( a < 0 OR id == 1 ) AND ( b isNull OR ( a >= 2 AND a > 3 ) ) )",
             {'\5' + bytes_of(1.5), "r", "\x09"s + "2024-02-29", '\1' + bytes_of(short{7})});
    const std::string native = encode_filter(*hbase::decode_hbase_filter(class_name, message));
    const strings values{"", "x", bytes_of(short{7}), bytes_of(7), bytes_of(2.5)};
    mutator damage(1);
    int accepted = 0;
    for (int round = 0; round < 3000; ++round) {
        accepted += !failure_of(
            [&] { passing(*hbase::decode_hbase_filter(class_name, damage(message)), values); });
        accepted += !failure_of([&] { passing(*decode_filter(damage(native)), values); });
    }
    BOOST_TEST(accepted > 200);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace troupe
