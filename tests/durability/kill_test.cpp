#include <atomic>
#include <csignal>
#include <future>
#include <random>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "actors/client/client.hpp"
#include "tests/durability/driven_node.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/server.hpp"

using namespace troupe;

namespace {

const table_name table{.qualifier = "load"};

/// Rewrites rows of its own, through every restart, and knows what each must hold.
class writer {
public:
    explicit writer(std::uint64_t number) : number_(number), random_(number) {}

    /// Returns how many rows it wrote.
    std::size_t write_some(client& connection) {
        constexpr std::size_t count = 50;
        const std::size_t first = random_() % (versions_.size() - count);
        std::vector<operation> reads;
        std::vector<operation> writes;
        for (std::size_t row = first; row < first + count; ++row) {
            reads.emplace_back(get{key(row)});
            mutation put{.row = key(row)};
            put.cells.add({"a", "value", value(row, versions_[row] + 1)});
            put.cells.add({"b", "value", value(row, versions_[row] + 1)});
            mutation increment{mutation_kind::increment, key(row)};
            increment.cells.add({"a", "count", encode_counter(1)});
            writes.emplace_back(troupe::write{.mutations = {put, increment}});
        }
        std::size_t row = first;
        for (const result<outcome>& found : connection.execute(table, std::move(reads))) {
            check(row++, found.value().cells);
        }
        row = first;
        for (const result<outcome>& written : connection.execute(table, std::move(writes))) {
            versions_[row++] += written.value().matched ? 1 : 0;
        }
        return count;
    }

    void check_all(client& connection) const {
        for (std::size_t row = 0; row < versions_.size(); ++row) {
            check(row, connection.execute(table, get{key(row)}).cells);
        }
    }

private:
    std::string key(std::size_t row) const {
        return fmt::format("{:04} {}", row, number_);
    }

    std::string value(std::size_t row, std::int64_t version) const {
        return fmt::format("{:.<400}", fmt::format("{} {}", key(row), version));
    }

    // Boost.Test's checks are for the main thread, which gets this exception from a future.
    void check(std::size_t row, const cell_list& cells) const {
        const std::int64_t version = versions_[row];
        const auto holds = [&](const char* family, const char* qualifier, std::string_view wanted) {
            const auto found = cells.find(family, qualifier);
            return version == 0 ? !found : found && found->value == wanted;
        };
        if (!holds("a", "value", value(row, version)) ||
            !holds("b", "value", value(row, version)) ||
            !holds("a", "count", encode_counter(version))) {
            throw std::runtime_error(fmt::format("row {} is not at version {}", key(row), version));
        }
    }

    std::uint64_t number_;
    std::mt19937_64 random_;
    std::vector<std::int64_t> versions_ = std::vector<std::int64_t>(2000);
};

} // namespace

BOOST_AUTO_TEST_CASE(kill_9_under_load_loses_no_write_tears_no_row_and_doubles_no_increment) {
    server node("memory = \"64M\"");
    client connection({.address = node.address()});
    connection.administer(admin::create_table{
        {table, {{"a"}, {"b"}}, {{"MEMSTORE_FLUSHSIZE", "1048576"}, {"MAX_FILESIZE", "2097152"}}}});

    std::atomic<std::size_t> written = 0;
    std::atomic<bool> ended = false;
    std::vector<writer> writers{writer(0), writer(1), writer(2), writer(3)};
    std::vector<std::future<void>> load;
    load.reserve(writers.size());
    for (writer& each : writers) {
        load.push_back(std::async(std::launch::async, [&] {
            try {
                while (!ended) {
                    written += each.write_some(connection);
                }
            } catch (...) {
                ended = true;
                throw;
            }
        }));
    }
    std::mt19937_64 random(9);
    for (int round = 0; round < 12; ++round) {
        const std::size_t target = written + 2000 + (random() % 15'000);
        BOOST_TEST(eventually([&] { return written >= target || ended; }));
        node.stop(SIGKILL);
        node.start();
    }
    ended = true;
    for (std::future<void>& each : load) {
        each.get();
    }

    node.stop(SIGKILL);
    node.start();
    for (const writer& each : writers) {
        BOOST_CHECK_NO_THROW(each.check_all(connection));
    }
    BOOST_TEST(connection.administer(admin::locate_table{table})->regions.size() > 1);
}
