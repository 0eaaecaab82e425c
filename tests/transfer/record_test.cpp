// Records that come one at a time, as those of a Kafka topic do.
#include <boost/test/unit_test.hpp>

#include "tests/support/failure.hpp"
#include "tests/transfer/recorded_import.hpp"

namespace troupe::transfer {

BOOST_AUTO_TEST_SUITE(records)

BOOST_AUTO_TEST_CASE(a_record_is_never_taken_for_a_header_and_a_bad_one_costs_only_itself) {
    import_options options;
    options.format = "csv";
    options.columns = "KEY,f:v";
    const recorded_import read(options, {"id,v", "a,\"open", "b,\"x,\ny\"\nc,'=1\n", "d"});
    BOOST_TEST(read.text() == "b{f:v=x,\ny}c{f:v='=1}id{f:v=v}");
    BOOST_TEST(read.bad_lines == "0 0");
}

BOOST_AUTO_TEST_CASE(an_objects_key_is_the_member_named_whatever_comes_first) {
    import_options options;
    options.format = "json";
    BOOST_TEST(reports(failure_of([&] { const recorded_import read(options, {}); }),
                       error_code::invalid_argument, "--key"));
    options.key = "k";
    const recorded_import read(options, {R"({"id":1})", "{\n \"id\": 2,\n \"k\": \"a\"\n}"});
    BOOST_TEST(read.text() == "a{f:id=2}");
    BOOST_TEST(read.bad_lines == "1");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe::transfer
