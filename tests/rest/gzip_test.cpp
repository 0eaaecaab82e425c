#include "actors/gateway/rest/gzip.hpp"

#include <random>
#include <string>

#include <boost/test/unit_test.hpp>

#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

using namespace troupe;
using namespace troupe::rest;

namespace {

std::string text_of(std::size_t size, unsigned letters) {
    std::mt19937 random(size);
    std::string text(size, '\0');
    for (char& byte : text) {
        byte = static_cast<char>(random() % letters);
    }
    return text;
}

} // namespace

BOOST_AUTO_TEST_SUITE(gzip)

BOOST_AUTO_TEST_CASE(pieces_of_any_size_come_back_whole) {
    for (const unsigned letters : {1, 7, 256}) {
        gzip_writer writer;
        std::string plain;
        std::string compressed;
        for (const std::size_t size : {0, 1, 70'000, 0, 2'500'000, 300}) {
            const std::string piece = text_of(size, letters);
            const std::string output = writer.compress(piece, size == 300);
            BOOST_TEST((!output.empty() || piece.empty()));
            plain += piece;
            compressed += output;
        }
        BOOST_TEST((gunzip(compressed, plain.size()) == plain));
    }
}

BOOST_AUTO_TEST_CASE(members_in_a_row_are_one_body) {
    BOOST_TEST(gunzip(gzip_writer().compress("one ", true) + gzip_writer().compress("", true) +
                          gzip_writer().compress("two", true),
                      100) == "one two");
}

BOOST_AUTO_TEST_CASE(a_body_that_swells_past_the_limit_is_refused) {
    const std::string compressed = gzip_writer().compress(std::string(1 << 20, '\0'), true);
    BOOST_TEST(reports(failure_of([&] { gunzip(compressed, (1 << 20) - 1); }),
                       error_code::too_large, "once decompressed"));
}

BOOST_AUTO_TEST_CASE(a_cut_or_damaged_body_never_gives_other_bytes) {
    const std::string plain = text_of(600, 7);
    const std::string compressed = gzip_writer().compress(plain, true);
    for (std::size_t size = 0; size < compressed.size(); ++size) {
        BOOST_TEST(!!failure_of([&] { gunzip(compressed.substr(0, size), 1 << 20); }), size);
    }
    mutator damage(1);
    for (int round = 0; round < 20'000; ++round) {
        const auto again = attempt([&] { return gunzip(damage(compressed), 1 << 20); });
        BOOST_REQUIRE(!again.ok() || again.value() == plain);
    }
}

BOOST_AUTO_TEST_SUITE_END()
