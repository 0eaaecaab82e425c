// The shortcuts for short keys and names, against the standard library.
#include <string>

#include <boost/test/unit_test.hpp>

#include "protocol/model/short_bytes.hpp"

namespace troupe {

namespace {

bool agrees(std::string_view left, std::string_view right) {
    return (compare_bytes(left, right) <=> 0) == (left <=> right) &&
           same_bytes(left, right) == (left == right);
}

} // namespace

BOOST_AUTO_TEST_CASE(bytes_of_any_lengths_sort_by_their_first_difference) {
    for (std::size_t size = 0; size < 20; ++size) {
        const std::string plain(size, 'm');
        for (std::size_t other_size = 0; other_size < 20; ++other_size) {
            BOOST_REQUIRE(agrees(plain, std::string(other_size, 'm')));
            for (std::size_t place = 0; place < other_size; ++place) {
                for (const char byte : {'\0', 'n', '\xff'}) {
                    // What follows the difference leans the other way.
                    std::string other = std::string(place, 'm') + byte;
                    other.resize(other_size, byte == '\0' ? '\xff' : '\0');
                    BOOST_REQUIRE(agrees(plain, other) && agrees(other, plain));
                }
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(a_copy_of_any_length_touches_only_its_own_bytes) {
    const std::string letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMN";
    for (std::size_t size = 0; size <= letters.size(); ++size) {
        std::string room(size + 2, '-');
        BOOST_TEST(copy_bytes(&room[1], letters.substr(0, size)) - &room[1] == size);
        BOOST_TEST(room == '-' + letters.substr(0, size) + '-');
    }
}

} // namespace troupe
