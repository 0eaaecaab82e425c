#include <boost/test/unit_test.hpp>

#include "protocol/model/bytes.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

namespace troupe::fuzz {

BOOST_AUTO_TEST_CASE(every_parser_accepts_its_seeds) {
    for (const named_target& each : all_targets()) {
        for (const parser& next : each.make()) {
            BOOST_TEST(!next.seeds.empty(), each.name << ", " << next.name << " has no seed");
            for (const std::string& seed : next.seeds) {
                const auto failure = failure_of([&] { next.parse(seed); });
                BOOST_TEST(!failure, each.name << ", " << next.name << ": "
                                               << (failure ? failure->what() : "") << " for "
                                               << printable(seed.substr(0, 80)));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(every_target_refuses_some_of_its_damaged_seeds) {
    mutator damage(1);
    for (const named_target& each : all_targets()) {
        const target parsers = each.make();
        const std::vector<std::string> seeds = seeds_of(parsers);
        int refused = 0;
        for (std::size_t round = 0; round < 500; ++round) {
            refused += feed(parsers, damage(seeds[round % seeds.size()])) ? 0 : 1;
        }
        BOOST_TEST(refused > 0, each.name);
    }
}

BOOST_AUTO_TEST_CASE(a_segment_with_any_byte_forged_is_read_or_refused_as_damaged) {
    const target parsers = segment_target();
    const parser& forged = parsers.back();
    BOOST_TEST_REQUIRE(forged.name == "forged");
    for (const std::string& seed : forged.seeds) {
        int malformed = 0;
        for (std::size_t at = 0; at < seed.size(); ++at) {
            std::string bytes = seed;
            bytes[at] = static_cast<char>(bytes[at] ^ (1 << (at % 8)));
            const auto failure = failure_of([&] { forged.parse(bytes); });
            BOOST_TEST((!failure || failure->code() == error_code::data_damaged));
            malformed += reports(failure, error_code::data_damaged, "is malformed") ? 1 : 0;
        }
        BOOST_TEST(malformed > 0);
    }
}

} // namespace troupe::fuzz
