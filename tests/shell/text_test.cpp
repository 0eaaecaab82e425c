#include "cli/shell/text.hpp"

#include <algorithm>
#include <random>

#include <boost/test/unit_test.hpp>

#include "cli/shell/converter.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/unescape.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

using namespace troupe;
using namespace troupe::shell;
using namespace std::string_literals;

namespace {

std::string shown(std::string_view converter, std::string_view bytes) {
    return find_converter(converter).show(bytes);
}

bool has_control_code(std::string_view text) {
    return std::ranges::any_of(text,
                               [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }) ||
           text.find("\xC2\x9B") != std::string_view::npos;
}

} // namespace

BOOST_AUTO_TEST_SUITE(text)

BOOST_AUTO_TEST_CASE(malformed_utf8_is_escaped_a_byte_at_a_time) {
    BOOST_TEST(readable("é€😀") == "é€😀");
    BOOST_TEST(readable("\xC0\x9B") == R"(\xC0\x9B)");
    BOOST_TEST(readable("\xED\xA0\x80") == R"(\xED\xA0\x80)");
    BOOST_TEST(readable("\xF4\x90\x80\x80") == R"(\xF4\x90\x80\x80)");
    BOOST_TEST(readable("\xE2\x82") == R"(\xE2\x82)");
}

BOOST_AUTO_TEST_CASE(no_bytes_are_shown_as_control_codes_and_printed_bytes_read_back) {
    mutator damage(1);
    std::string bytes;
    for (int round = 0; round < 5'000; ++round) {
        bytes = damage(round % 5 == 0 ? "a\\x4é\x1B[0m€\xC2\x9B😀\\x41" : bytes);
        BOOST_REQUIRE(!has_control_code(readable(bytes)));
        BOOST_REQUIRE(!has_control_code(ruby_literal(bytes)));
        BOOST_REQUIRE(unescape(printable(bytes)) == bytes);
        BOOST_REQUIRE(unescape(bytes).size() <= bytes.size());
    }
}

BOOST_AUTO_TEST_CASE(a_printed_stamp_reads_back) {
    std::mt19937_64 random(2);
    for (int round = 0; round < 2'000; ++round) {
        const std::string text = format_stamp(static_cast<stamp>(random() >> (1 + random() % 63)));
        const std::optional<stamp> parsed = parse_stamp(text);
        BOOST_REQUIRE_MESSAGE(parsed && format_stamp(*parsed) == text, text);
    }
    BOOST_TEST((parse_stamp("1970-01-01T01:00:00.007+01:00") == stamp{7}));
    for (const char* bad : {"", "1000", "2023-02-30T00:00", "infinite-future", "infinite-past"}) {
        BOOST_TEST(!parse_stamp(bad).has_value(), bad);
    }
}

BOOST_AUTO_TEST_CASE(floats_are_shown_as_ruby_shows_them) {
    BOOST_TEST(ruby_float(2) == "2.0");
    BOOST_TEST(ruby_float(1e15) == "1000000000000000.0");
    BOOST_TEST(ruby_float(-1e16) == "-1.0e+16");
    BOOST_TEST(ruby_float(1.5e-5) == "1.5e-05");
    BOOST_TEST(shown("toFloat", "\x7F\x80\0\0"s) == "Infinity");
}

BOOST_AUTO_TEST_CASE(big_decimals_are_shown_as_java_shows_them) {
    BOOST_TEST(shown("toBigDecimal", "\0\0\0\0\0"s) == "0");
    BOOST_TEST(shown("toBigDecimal", "\0\0\0\3\x05"s) == "0.005");
    BOOST_TEST(shown("toBigDecimal", "\0\0\0\1\x80"s) == "-12.8");
    BOOST_TEST(shown("toBigDecimal", "\0\0\0\x09\x7B"s) == "1.23E-7");
    BOOST_TEST(shown("toBigDecimal", "\xFF\xFF\xFF\xFE\x05"s) == "5E+2");
    BOOST_TEST(shown("toBigDecimal", "\0\0\0\0\1\0\0\0\0\0\0\0\0"s) == "18446744073709551616");
    BOOST_TEST(reports(failure_of([] { shown("toBigDecimal", std::string(2'000, 'x')); }),
                       error_code::invalid_argument, "5 to 1024 bytes"));
}

BOOST_AUTO_TEST_SUITE_END()
