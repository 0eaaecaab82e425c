// Blocks of small rows, which are folded, read as the memstore that they came from did.
#include <random>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "tests/region/model.hpp"
#include "tests/region/shorthand.hpp"

namespace troupe {

using namespace std::chrono_literals;

namespace {

std::string key_of(std::uint64_t number) {
    return fmt::format("user{:012}", number);
}

std::uint64_t stored_bytes(fake_node& node) {
    std::uint64_t total = 0;
    for (const auto& slice : node.store_holding("u").view()->families.front().segments) {
        total += slice.stored_bytes();
    }
    return total;
}

void append_scan(found_cells& found, fake_node& node, const scan& asked) {
    for (scan_request request{.open = std::make_shared<scan>(asked), .max_rows = 100};;) {
        const scan_page page = node.await(node.send<scan_page>("u", request));
        for (const row_view& each : page.rows) {
            append_cells(found, each.key, each.cells);
        }
        if (page.progress != scan_progress::more) {
            return;
        }
        request = {.scanner = page.scanner};
    }
}

/// Whole scans, short ones from here and there in both directions, and gets of some absent rows.
found_cells read_in_every_way(fake_node& node, std::uint64_t keys) {
    found_cells found;
    for (const bool reversed : {false, true}) {
        append_scan(found, node, {.reversed = reversed});
        for (std::uint64_t start = 0; start < keys; start += 37) {
            append_scan(found, node, {.start = key_of(start), .reversed = reversed, .limit = 3});
        }
    }
    for (std::uint64_t number = 0; number < keys; ++number) {
        const get asked{key_of(number), std::make_shared<query>()};
        append_cells(found, asked.row, node.execute(asked).cells.span());
    }
    return found;
}

} // namespace

BOOST_AUTO_TEST_CASE(a_flush_of_small_rows_changes_no_read) {
    constexpr std::uint64_t keys = 3000;
    for (unsigned seed = 0; seed < 6; ++seed) {
        std::mt19937 random(seed);
        fake_node node(one_family({{"BLOCKSIZE", seed % 2 == 0 ? "1024" : "65536"}}),
                       {.cache = seed < 4 ? 1U << 26 : 0U});
        const std::uint64_t lengths = 1 + (seed * seed * 2);
        for (std::uint64_t count = 0; count < keys; ++count) {
            const std::string value(random() % 500 == 0 ? 2000 : random() % lengths,
                                    static_cast<char>(random()));
            node.execute(make_put(key_of(random() % keys), {{"f:a long qualifier", value}}));
            node.pass_time(300us);
        }
        const found_cells before = read_in_every_way(node, keys);
        node.flush();
        BOOST_TEST((read_in_every_way(node, keys) == before), "seed " << seed);
        node.major_compact();
        node.restart();
        BOOST_TEST((read_in_every_way(node, keys) == before), "seed " << seed);
    }
}

BOOST_AUTO_TEST_CASE(a_row_of_one_small_cell_is_stored_in_less_than_its_key_and_value) {
    constexpr std::uint64_t rows = 10'000;
    std::mt19937_64 random(1);
    fake_node node(one_family());
    for (std::uint64_t number = 0; number < rows; ++number) {
        node.execute(make_put(key_of(number), {{"f:q", fmt::format("{:016x}", random())}}));
    }
    node.flush();
    BOOST_TEST(stored_bytes(node) / rows < 32U);
}

BOOST_AUTO_TEST_CASE(rows_that_fold_to_almost_nothing_fill_blocks_by_their_number) {
    constexpr std::uint64_t rows = 9000;
    fake_node node(one_family());
    for (std::uint64_t number = 0; number < rows; ++number) {
        node.execute(make_put(key_of(number), {{"f:q", "same"}}));
    }
    const found_cells before = read_in_every_way(node, rows);
    node.flush();
    BOOST_TEST((read_in_every_way(node, rows) == before));
}

} // namespace troupe
