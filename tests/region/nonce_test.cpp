// Which answers go when the regions of a node run short of room for them.
#include <boost/test/unit_test.hpp>

#include "actors/region/nonce_table.hpp"

namespace troupe {

namespace {

constexpr std::size_t limit = 1 << 20;

/// Each takes a little over a thousandth of the limit.
void add_answers(nonce_table& table, std::uint64_t group, std::uint64_t count, stamp now) {
    for (std::uint64_t value = 1; value <= count; ++value) {
        table.add({group, value}, "r", std::string(1000, 'v'), now);
    }
}

} // namespace

BOOST_AUTO_TEST_CASE(a_merged_region_forgets_the_oldest_answers_of_either_parent) {
    std::string inherited;
    for (const auto& [group, written] : {std::pair(1U, 100'000), std::pair(2U, 1'000)}) {
        memory_meter meter{};
        nonce_table parent(meter, limit * 4);
        add_answers(parent, group, 600, stamp{written});
        inherited += parent.encode();
    }
    memory_meter meter{};
    nonce_table merged(meter, limit);
    merged.restore(inherited);
    merged.expire(stamp{101'000});
    BOOST_TEST(merged.find({1, 1}, "r") != nullptr);
    BOOST_TEST(merged.find({2, 1}, "r") == nullptr);
}

BOOST_AUTO_TEST_CASE(old_answers_of_an_idle_region_go_before_new_ones_of_a_busy_one) {
    memory_meter meter{};
    nonce_table idle(meter, limit);
    nonce_table busy(meter, limit);
    add_answers(idle, 1, 900, stamp{1'000});
    idle.expire(stamp{100'000});
    add_answers(busy, 2, 400, stamp{100'000});
    BOOST_TEST(busy.find({2, 1}, "r") != nullptr);
}

BOOST_AUTO_TEST_CASE(a_split_that_doubles_the_answers_costs_no_recent_one_at_once) {
    memory_meter meter{};
    nonce_table left(meter, limit);
    nonce_table right(meter, limit);
    add_answers(left, 1, 900, stamp{1'000});
    right.restore(left.encode());
    left.expire(stamp{2'000});
    add_answers(left, 2, 10, stamp{2'000});
    BOOST_TEST(left.find({1, 30}, "r") != nullptr);

    right.expire(stamp{60'000});
    left.expire(stamp{60'000});
    BOOST_TEST(meter <= limit);
}

} // namespace troupe
