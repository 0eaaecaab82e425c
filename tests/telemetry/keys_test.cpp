// The profile of keys, the heatmap's bands, and the sentence.
#include <functional>
#include <random>

#include <boost/test/unit_test.hpp>

#include "actors/telemetry/history/diagnosis.hpp"
#include "tests/telemetry/samples.hpp"

using namespace troupe;
using namespace troupe::telemetry;

namespace {

constexpr std::uint64_t rows = 1'000'000;

table_entry table_of(std::uint64_t regions) {
    std::vector<std::string> keys;
    for (std::uint64_t region = 1; region < regions; ++region) {
        keys.push_back(numbered(region * rows / regions));
    }
    return table_split_at(keys);
}

/// Gives a row's number from the step and a random row's.
using workload = std::function<std::uint64_t(std::uint64_t step, std::uint64_t random)>;

diagnosis diagnosis_of(std::uint64_t regions, const workload& choose, int writes = 600) {
    std::mt19937 random(1);
    std::vector<heat_column> columns;
    for (std::uint64_t step = 0; step < 6; ++step) {
        std::vector<key_load> loads;
        loads.reserve(writes);
        for (int count = 0; count < writes; ++count) {
            loads.push_back({sample_table, numbered(choose(step, random() % rows)), 0, 1});
        }
        columns.push_back(key_profile(loads).loads());
    }
    const table_entry table = table_of(regions);
    return diagnose(table, choose_bands(table, columns), columns);
}

bool says(const diagnosis& found, std::string_view text) {
    return found.sentence.find(text) != std::string::npos;
}

} // namespace

BOOST_AUTO_TEST_SUITE(keys)

BOOST_AUTO_TEST_CASE(a_profile_stays_small_and_keeps_totals_ranges_and_busy_rows) {
    std::mt19937 random(1);
    key_profile merged;
    for (int step = 0; step < 40; ++step) {
        std::vector<key_load> loads = {{sample_table, numbered(900'000), 0, 50}};
        for (int count = 0; count < 1000; ++count) {
            loads.push_back({sample_table, numbered(random() % rows), 1, 0});
        }
        merged.merge(key_profile(loads));
    }
    const std::vector<key_load> loads = merged.loads();
    BOOST_TEST(loads.size() <= key_profile::resolution + 1);
    std::uint64_t reads = 0;
    std::uint64_t first_quarter = 0;
    for (const key_load& load : loads) {
        reads += load.reads;
        first_quarter += load.key < numbered(rows / 4) ? load.reads : 0;
    }
    BOOST_TEST(reads == 40'000);
    BOOST_CHECK_CLOSE(static_cast<double>(first_quarter), 10'000, 5);
    BOOST_TEST(std::ranges::count(loads, key_load{sample_table, numbered(900'000), 0, 2000}) == 1);
}

BOOST_AUTO_TEST_CASE(a_profile_of_thousands_of_tables_keeps_the_busiest) {
    std::vector<key_load> loads;
    for (std::uint64_t table = 1; table <= 5000; ++table) {
        loads.push_back({table_id{table}, "row", table, 0});
    }
    const std::vector<key_load> kept = key_profile(loads).loads();
    BOOST_TEST(kept.size() == key_profile::most_entries);
    BOOST_TEST(raw(kept.back().table) == 5000);
}

BOOST_AUTO_TEST_CASE(bands_cover_every_key_in_order_for_any_number_of_regions) {
    heat_column column;
    for (std::uint64_t row = 0; row < rows / 2; row += 2500) {
        column.push_back({sample_table, numbered(row), 1, 0});
    }
    for (const std::uint64_t regions : {1, 2, 5, 47, 48, 49, 3000}) {
        const std::vector<band> bands = choose_bands(table_of(regions), {&column, 1});
        BOOST_TEST(bands.size() <= most_bands);
        BOOST_TEST(bands.front().start.empty());
        BOOST_TEST(bands.back().first_region + bands.back().regions == regions);
        double height = 0;
        for (std::size_t index = 0; index < bands.size(); ++index) {
            BOOST_REQUIRE_EQUAL(band_holding(bands, bands[index].start), index);
            height += bands[index].height;
        }
        BOOST_CHECK_CLOSE(height, 1, 1e-6);
    }
}

BOOST_AUTO_TEST_CASE(a_hot_row_is_named_with_its_share) {
    const diagnosis found =
        diagnosis_of(8, [](auto, auto random) { return random % 4 == 0 ? 42 : random; });
    BOOST_TEST(found.pattern == "hot_row");
    BOOST_TEST(says(found, "'row0000042' takes 2"), found.sentence);
    BOOST_TEST(says(found, "mostly writes"));
    BOOST_REQUIRE_EQUAL(found.hottest.size(), 1);
    BOOST_TEST(found.hottest[0].key == "row0000042");
}

BOOST_AUTO_TEST_CASE(a_hot_range_is_told_from_a_hot_row_whatever_the_regions) {
    for (const std::uint64_t regions : {2, 3, 8, 200}) {
        const diagnosis found = diagnosis_of(regions, [](auto, auto random) {
            return random % 10 == 0 ? random : 700'000 + (random / 50);
        });
        BOOST_TEST(found.pattern == "hot_range", regions << ": " << found.sentence);
        BOOST_TEST(found.hottest.empty());
    }
    const diagnosis within_one = diagnosis_of(1, [](auto, auto random) {
        return random % 4 == 0 ? random : 700'000 + (random / 20'000);
    });
    BOOST_TEST(within_one.pattern == "hot_range");
    BOOST_TEST(says(within_one, "to 'row0"), within_one.sentence);
}

BOOST_AUTO_TEST_CASE(rising_and_falling_keys_are_called_sequential) {
    for (const std::uint64_t regions : {1, 8}) {
        const diagnosis rising = diagnosis_of(
            regions, [](auto step, auto random) { return (step * 10'000) + (random / 100); });
        BOOST_TEST((rising.pattern == "sequential" && says(rising, " up ")), rising.sentence);
        const diagnosis falling = diagnosis_of(
            regions, [](auto step, auto random) { return ((9 - step) * 10'000) + (random / 100); });
        BOOST_TEST((falling.pattern == "sequential" && says(falling, " down ")), falling.sentence);
    }
}

BOOST_AUTO_TEST_CASE(an_even_or_a_slight_load_raises_no_alarm) {
    for (const std::uint64_t regions : {1, 2, 8, 200}) {
        BOOST_TEST(diagnosis_of(regions, [](auto, auto random) { return random; }).pattern ==
                   "even");
    }
    BOOST_TEST(diagnosis_of(1, [](auto, auto random) { return random % 5; }).pattern == "even");
    BOOST_TEST(diagnosis_of(8, [](auto, auto) { return 1; }, 3).pattern == "quiet");
    BOOST_TEST(says(diagnosis_of(8, [](auto, auto) { return 1; }, 0), "no requests"));
}

BOOST_AUTO_TEST_SUITE_END()
