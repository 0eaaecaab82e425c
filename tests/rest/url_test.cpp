#include "actors/gateway/rest/url.hpp"

#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

using namespace troupe;
using namespace troupe::rest;

namespace {

key_range range_of(const std::string& prefix, std::string_view query) {
    return read_scan(prefix, http::parameters(query)).range();
}

} // namespace

BOOST_AUTO_TEST_SUITE(urls)

BOOST_AUTO_TEST_CASE(a_path_gives_a_row_its_columns_and_times) {
    const row_path path("a+b%2B%2F%2C%FF%2A/g,f:%2C,g/10,20", false);
    BOOST_TEST(path.row == "a b+/,\xff*");
    BOOST_TEST(!path.several);
    BOOST_TEST(path.columns == (std::vector<std::string>{"f:,", "g"}));
    BOOST_TEST((path.time == time_range{stamp{10}, stamp{20}}));
    BOOST_TEST((row_path("r//7", false).time == time_range{stamp{0}, stamp{7}}));
    BOOST_TEST(row_path("-_8/Zjpx", true).row == "\xfb\xff");
}

BOOST_AUTO_TEST_CASE(a_glob_covers_every_key_that_has_its_prefix) {
    BOOST_TEST((row_path("a%FF*/f", false).several->range() == key_range{"a\xff", "b"}));
    BOOST_TEST((row_path("YQ,Yw", true).several->range() == key_range{"a", "c"}));
    BOOST_TEST((range_of("b", "reversed=true") == key_range{"b", "c"}));
    BOOST_TEST((range_of("b", "startrow=b5&endrow=z") == key_range{"b5", "c"}));
    BOOST_TEST(range_of("b", "startrow=d").empty());
}

BOOST_AUTO_TEST_CASE(a_mistake_is_named) {
    for (const auto& [path, cause] : std::vector<std::pair<std::string, std::string>>{
             {"/", "no row"},
             {"r%2", "hexadecimal"},
             {"a*,b", "not both"},
             {"r/f,,g", "empty name"},
             {"r/f/soon", "timestamp must be a whole number"},
             {"r/f/9,3", "end before it starts"},
             {"r/f/9/more", "goes on with 'more'"}}) {
        BOOST_TEST(reports(failure_of([text = path] { static_cast<void>(row_path(text, false)); }),
                           error_code::invalid_argument, cause),
                   path);
    }
}

BOOST_AUTO_TEST_CASE(damaged_ones_are_read_or_refused) {
    mutator damage(1);
    int refused = 0;
    for (int round = 0; round < 5'000; ++round) {
        const auto failure = failure_of([&] {
            const http::parameters given(
                damage("row=a/f:q/1,2&v=2&startrow=%FF&limit=3&column=f&filter=PageFilter(1)"));
            read_scan("p", given);
            read_multiget("f,g:q", given, false);
            row_path(damage("YQ,Yg/Zjpx,Zw/1,2"), round % 2 == 0).selection(read_options(given));
        });
        BOOST_REQUIRE(!failure || failure->remedy() == remedy::fix_request);
        refused += failure ? 1 : 0;
    }
    BOOST_TEST((refused > 0 && refused < 5'000));
}

BOOST_AUTO_TEST_SUITE_END()
