// The checker itself: it must object to each kind of anomaly, and to nothing else.
#include <boost/test/unit_test.hpp>

#include "tests/simulation/harness/history.hpp"

namespace troupe::simulation {

namespace {

using enum observation::verb;

observation seen(observation::verb kind, std::int64_t value, int begun, int ended,
                 std::int64_t expected = 0) {
    return {kind, value, expected, span(begun), span(ended)};
}

observation doubted(std::int64_t value, int begun) {
    return {.kind = put, .value = value, .begun = span(begun)};
}

bool is_possible(std::vector<observation> history) {
    return !find_anomaly(std::move(history));
}

} // namespace

BOOST_AUTO_TEST_SUITE(checker)

BOOST_AUTO_TEST_CASE(overlapping_writes_may_take_effect_in_either_order) {
    BOOST_TEST(is_possible({seen(put, 1, 0, 5), seen(put, 2, 1, 4), seen(get, 1, 6, 7)}));
    BOOST_TEST(is_possible({seen(put, 1, 0, 5), seen(put, 2, 1, 4), seen(get, 2, 6, 7)}));
}

BOOST_AUTO_TEST_CASE(a_stale_read_or_a_lost_write_is_an_anomaly) {
    BOOST_TEST(!is_possible({seen(put, 1, 0, 1), seen(put, 2, 2, 3), seen(get, 1, 4, 5)}));
    BOOST_TEST(!is_possible({seen(put, 1, 0, 1), seen(get, 0, 2, 3)}));
    BOOST_TEST(!is_possible({seen(put, 1, 0, 9), seen(get, 1, 1, 2), seen(get, 0, 3, 4)}));
}

BOOST_AUTO_TEST_CASE(a_write_in_doubt_takes_effect_once_or_never) {
    BOOST_TEST(is_possible({doubted(1, 0), seen(get, 0, 1, 2)}));
    BOOST_TEST(is_possible({doubted(0, 0), seen(put, 1, 1, 2), seen(get, 0, 3, 4)}));
    BOOST_TEST(!is_possible({seen(get, 1, 0, 1), doubted(1, 2)}));
    BOOST_TEST(
        !is_possible({doubted(1, 0), seen(get, 1, 1, 2), seen(put, 2, 3, 4), seen(get, 1, 5, 6)}));
}

BOOST_AUTO_TEST_CASE(a_condition_must_agree_with_the_row) {
    BOOST_TEST(!is_possible({seen(put, 1, 0, 1), seen(swap, 2, 2, 5, 1), seen(swap, 3, 2, 5, 1)}));
    BOOST_TEST(!is_possible({seen(put, 1, 0, 1), seen(mismatch, 2, 2, 3, 1)}));
    BOOST_TEST(is_possible({seen(put, 1, 0, 1), doubted(3, 2), seen(mismatch, 2, 2, 3, 1)}));
}

BOOST_AUTO_TEST_CASE(a_doubled_increment_is_an_anomaly) {
    BOOST_TEST(is_possible({seen(increment, 2, 0, 3), seen(increment, 1, 1, 2)}));
    BOOST_TEST(!is_possible({seen(increment, 1, 0, 1), seen(get, 2, 2, 3)}));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe::simulation
