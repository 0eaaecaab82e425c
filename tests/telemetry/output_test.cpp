// Log lines, and the parameters of the endpoints.
#include <map>

#include <boost/json/parse.hpp>
#include <boost/test/unit_test.hpp>

#include "actors/telemetry/dashboard/log.hpp"
#include "actors/telemetry/panels/rows.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

using namespace troupe;
using namespace troupe::telemetry;
using namespace std::chrono_literals;

BOOST_AUTO_TEST_SUITE(output)

BOOST_AUTO_TEST_CASE(no_message_can_forge_a_line_of_the_log_or_break_its_json) {
    const std::chrono::system_clock::time_point time(86'400'123ms);
    const std::string message = "row '\\x00' \"a\"\nerror \x1b[0m\xff";
    const std::string shown = R"(row '\x00' "a"\x0Aerror \x1B[0m\xFF)";
    BOOST_TEST(log_line(log_format::text, time, "warning", message) ==
               "1970-01-02T00:00:00.123Z warning " + shown + "\n");

    const std::string line = log_line(log_format::json, time, "warning", message);
    BOOST_TEST(line.find('\n') == line.size() - 1);
    BOOST_TEST(json::parse(line) == (json::value{{"time", "1970-01-02T00:00:00.123Z"},
                                                 {"level", "warning"},
                                                 {"message", shown}}));
}

BOOST_AUTO_TEST_CASE(the_browser_s_bounds_narrow_each_other_in_both_directions) {
    const auto range = [](std::string_view query) {
        return read_browse_request(query).scan.range();
    };
    BOOST_TEST((range("table=t&prefix=b&start=a&stop=bm") == key_range{"b", "bm"}));
    BOOST_TEST((range("table=t&prefix=b&after=b%5Cx01") == key_range{{"b\x01\0", 3}, "c"}));
    BOOST_TEST((range("table=t&prefix=b&after=bm&reversed=true") == key_range{"b", "bm"}));
    BOOST_TEST(range("table=t&prefix=b&start=c").empty());
}

BOOST_AUTO_TEST_CASE(a_bad_parameter_is_refused_by_name) {
    for (const auto& [query, text] : std::map<std::string, std::string>{
             {"", "parameter table"},
             {"table=t&limit=0", "limit must be a whole number from 1 to 500"},
             {"table=t&limit=99999999999999999999999", "limit"},
             {"table=t&versions=2x", "versions"},
             {"table=t&reversed=yes", "reversed must be true or false"},
             {"table=t&rows=5", "unknown parameter 'rows'"}}) {
        BOOST_TEST(reports(failure_of([&query] { read_browse_request(query); }),
                           error_code::invalid_argument, text),
                   query);
    }
}

BOOST_AUTO_TEST_CASE(a_damaged_query_gives_an_error_or_a_bounded_scan) {
    mutator damage(1);
    for (int round = 0; round < 3000; ++round) {
        const auto request = attempt([&] {
            return read_browse_request(damage("table=n:t&columns=f:a,g&limit=20&prefix=%5Cx00&"
                                              "versions=3&filter=PrefixFilter('a')"));
        });
        BOOST_REQUIRE(request.ok() ? request.value().scan.limit <= 501
                                   : request.error().remedy() == remedy::fix_request);
    }
}

BOOST_AUTO_TEST_SUITE_END()
