// The pool that memstores and blocks take their memory from.
#include <algorithm>
#include <array>
#include <random>
#include <string>

#include <boost/test/unit_test.hpp>
#include <sys/mman.h>

#include "persistence/chunk.hpp"
#include "persistence/extent_set.hpp"

namespace troupe {

using std::chrono::steady_clock;

BOOST_AUTO_TEST_CASE(freed_neighbours_join_and_the_shortest_stretch_goes_first) {
    std::array<char, 100> memory{};
    const std::span<char> all(memory);
    extent_set unused;
    unused.add(all.subspan(0, 10));
    unused.add(all.subspan(20, 10));
    unused.add(all.subspan(50, 15));
    BOOST_TEST(unused.take(20).empty());
    unused.add(all.subspan(10, 10));
    BOOST_TEST(unused.take(12).data() - all.data() == 50);
    BOOST_TEST(unused.take(30).data() - all.data() == 0);
    BOOST_TEST(unused.take(3).data() - all.data() == 62);
    BOOST_TEST(unused.take(1).empty());
}

BOOST_AUTO_TEST_CASE(chunks_of_any_size_keep_their_bytes_while_others_come_and_go) {
    std::mt19937 random(1);
    std::array<std::pair<chunk, std::size_t>, 32> held;
    for (int round = 0; round < 1000; ++round) {
        const std::size_t place = random() % held.size();
        auto& [bytes, size] = held[place];
        const std::string expected(size, static_cast<char>(place + 1));
        BOOST_REQUIRE(std::string_view(bytes.get(), size) == expected);
        size = 1 + (random() % (std::size_t{1} << (8 + (random() % 15))));
        bytes = round % 2 == 0 ? allocate_chunk(size) : allocate_stocked_chunk(size);
        BOOST_REQUIRE(bytes.get_deleter().size >= size);
        std::fill_n(bytes.get(), size, static_cast<char>(place + 1));
        if (round % 100 == 0) {
            trim_chunk_pool(steady_clock::now());
        } else if (round % 10 == 1) {
            stock_chunk_pool();
        }
    }
}

BOOST_AUTO_TEST_CASE(freed_memory_stays_resident_while_more_is_being_taken) {
    chunk freed = allocate_chunk(usual_chunk_size);
    char* const page = freed.get();
    *page = 1;
    const auto is_resident = [page] {
        unsigned char state = 0;
        return ::mincore(page, 1, &state) == 0 && (state & 1U) != 0;
    };
    trim_chunk_pool(steady_clock::now());
    freed.reset();
    const auto last_freed = steady_clock::now();
    while (steady_clock::now() == last_freed) {
    }
    const chunk larger = allocate_chunk(2 << 20);
    trim_chunk_pool(last_freed);
    BOOST_TEST(is_resident());
    trim_chunk_pool(steady_clock::now());
    BOOST_TEST(!is_resident());
}

} // namespace troupe
