// bench_engine DIR ROWS: the storage engine alone, on one thread and without a log, doing what
// RocksDB's db_bench does. Prints JSON: the puts, gets and scanned rows a second.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <exception>
#include <memory>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "persistence/compaction/policy.hpp"
#include "persistence/compaction/rewrite.hpp"
#include "persistence/files/disk_file_system.hpp"
#include "persistence/read/reader.hpp"
#include "persistence/segment/segment_store.hpp"

namespace troupe {
namespace {

constexpr std::size_t flush_size = std::size_t{64} << 20;
constexpr std::size_t cache_size = std::size_t{8} << 30;
constexpr std::size_t value_size = 100;
constexpr std::size_t rows_in_a_page = 128;
constexpr stamp now{1'700'000'000'000};

/// As db_bench makes it: the number in big-endian order, then zeros as text. Values start with it.
class row_key {
public:
    explicit row_key(std::uint64_t number) {
        bytes_.fill('0');
        store(bytes_.data(), __builtin_bswap64(number));
    }

    std::string_view text() const {
        return {bytes_.data(), bytes_.size()};
    }

private:
    std::array<char, 16> bytes_{};
};

void check_row(std::uint64_t number, cell_span cells) {
    const auto first = cells.begin();
    if (first == cell_span::end() || first->value.size() != value_size ||
        key_prefix(first->value, 0) != number) {
        throw std::runtime_error(fmt::format("row {} is wrong", number));
    }
}

/// One family. Flushes and compactions run within the put that causes them.
class engine {
public:
    explicit engine(const std::string& directory) : files_(open_data_directory(directory)) {
        resolve(*schema_);
        family_ = {.family = &schema_->families.front(),
                   .memstores = {std::make_shared<memstore>(meter_)}};
    }

    void put(std::string_view row, std::string_view value) {
        last_ = successor(last_);
        cells_.clear();
        cells_.add({.value = value, .stamp = now, .sequence = last_});
        family_.memstores.back()->add(row, cells_.run());
        if (family_.memstores.back()->size_in_bytes() >= flush_size) {
            flush();
        }
    }

    void flush() {
        add_segment({family_.family, family_.memstores});
        family_.memstores = {std::make_shared<memstore>(meter_)};
        while (const auto choice = choose_compaction(family_, now, false)) {
            compact_from(choice->first);
        }
    }

    void compact_from(std::size_t oldest) {
        std::vector<segment_slice>& all = family_.segments;
        const auto first = all.begin() + static_cast<std::ptrdiff_t>(oldest);
        const family_view inputs{family_.family, {}, {first, all.end()}};
        all.erase(first, all.end());
        add_segment(inputs);
    }

    store_view_ptr view() const {
        return std::make_shared<store_view>(store_view{schema_, {family_}});
    }

    read_point latest() const {
        return {last_, now};
    }

private:
    void add_segment(const family_view& inputs) {
        const auto output = segments_.create(family_.family->settings, true);
        rewrite(inputs, {.now = now}, *output);
        if (const auto finished = output->finish()) {
            family_.segments.push_back({.source = finished});
        }
    }

    std::unique_ptr<file_system> files_;
    segment_store segments_{*files_, cache_size};
    memory_meter meter_ = 0;
    std::shared_ptr<table_schema> schema_ = std::make_shared<table_schema>(
        table_schema{.name = table_name::parse("bench"), .families = {{.name = "f"}}});
    family_view family_;
    run_builder cells_;
    sequence last_{};
};

void put_all(engine& stored, const std::vector<std::uint64_t>& numbers) {
    // Values must differ, or blocks would fold them away.
    std::string noise(1 << 20, '\0');
    std::ranges::generate(noise, std::mt19937_64(numbers.size()));
    std::string value;
    for (const std::uint64_t number : numbers) {
        const row_key key(number);
        value.assign(noise, (number * value_size) % (noise.size() - value_size), value_size);
        key.text().copy(value.data(), key.text().size());
        stored.put(key.text(), value);
    }
}

void get_all(const engine& stored, const std::vector<std::uint64_t>& numbers) {
    const query newest;
    reader rows(stored.view());
    cell_list found;
    cell_collector sink(found);
    for (const std::uint64_t number : numbers) {
        const row_key key(number);
        found.clear();
        rows.open(sought_row(key.text()), newest, stored.latest(), nullptr);
        rows.start_page(sink);
        rows.run();
        rows.close();
        check_row(number, found.span());
    }
}

void scan_all(const engine& stored, std::uint64_t count) {
    const scan everything;
    reader rows(stored.view());
    rows.open(everything, {}, stored.latest(), nullptr);
    std::uint64_t number = 0;
    for (read_status status = read_status::page_full; status == read_status::page_full;) {
        row_list page;
        page.reserve(rows_in_a_page * 2 * value_size);
        row_collector sink(page);
        rows.start_page(sink, {.rows = rows_in_a_page});
        status = rows.run();
        for (const row_view& row : page) {
            check_row(number++, row.cells);
        }
    }
    if (number != count) {
        throw std::runtime_error(fmt::format("a scan found {} rows and not {}", number, count));
    }
}

void measure(const std::string& directory, std::uint64_t count) {
    const auto per_second = [count](const auto& work) {
        const auto began = std::chrono::steady_clock::now();
        work();
        const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
        return static_cast<double>(count) / took.count();
    };
    std::vector<std::uint64_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    std::mt19937_64 random(count);
    engine stored(directory);

    std::ranges::shuffle(numbers, random);
    const double puts = per_second([&] { put_all(stored, numbers); });
    stored.flush();
    stored.compact_from(0);
    scan_all(stored, count);
    std::ranges::shuffle(numbers, random);
    const double gets = per_second([&] { get_all(stored, numbers); });
    const double scanned = per_second([&] { scan_all(stored, count); });
    fmt::print("{{\"put\":{:.0f},\"get\":{:.0f},\"scan\":{:.0f}}}\n", puts, gets, scanned);
}

} // namespace
} // namespace troupe

int main(int count, char** arguments) {
    try {
        if (count != 3) {
            throw std::invalid_argument("it takes a new directory and a number of rows");
        }
        troupe::measure(arguments[1], std::stoull(arguments[2]));
        return 0;
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "bench_engine: %s\n", failure.what());
        return 1;
    }
}
