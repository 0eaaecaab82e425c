#include <array>
#include <atomic>
#include <csignal>
#include <future>
#include <random>

#include <boost/test/unit_test.hpp>
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "actors/client/client.hpp"
#include "tests/durability/driven_node.hpp"
#include "tests/support/temporary_directory.hpp"

using namespace troupe;

namespace {

/// The real program, serving. Destroying this is `kill -9`.
class server_process {
public:
    server_process(const std::string& data, int port_offset) {
        const std::string offset = std::to_string(port_offset);
        const auto arguments =
            std::to_array<const char*>({TROUPE_PROGRAM, "serve", "--data", data.c_str(), "--memory",
                                        "64M", "--port-offset", offset.c_str(), nullptr});
        std::array<int, 2> pipe{};
        BOOST_REQUIRE(::pipe2(pipe.data(), O_CLOEXEC) == 0);
        posix_spawn_file_actions_t actions;
        ::posix_spawn_file_actions_init(&actions);
        ::posix_spawn_file_actions_adddup2(&actions, pipe[1], STDOUT_FILENO);
        const int failure = ::posix_spawn(&process_, TROUPE_PROGRAM, &actions, nullptr,
                                          const_cast<char* const*>(arguments.data()), environ);
        ::posix_spawn_file_actions_destroy(&actions);
        ::close(pipe[1]);
        output_ = pipe[0];
        BOOST_REQUIRE(failure == 0);
    }

    server_process(const server_process&) = delete;
    server_process& operator=(const server_process&) = delete;

    ~server_process() {
        ::kill(process_, SIGKILL);
        ::waitpid(process_, nullptr, 0);
        ::close(output_);
    }

    /// False if it has ended instead, as it does when a port is busy.
    bool becomes_ready() const {
        std::string said;
        for (char next = 0; !said.ends_with("ready") && ::read(output_, &next, 1) == 1;) {
            said += next;
        }
        return said.ends_with("ready");
    }

private:
    pid_t process_ = 0;
    int output_ = -1;
};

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
        if (!holds("a", "value", value(row, version)) || !holds("b", "value", value(row, version)) ||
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
    const temporary_directory data;
    std::optional<server_process> server;
    int offset = 0;
    for (int attempt = 0; !server || !server->becomes_ready(); ++attempt) {
        BOOST_REQUIRE(attempt < 20);
        offset = 10'000 + (100 * ((::getpid() + attempt) % 60));
        server.emplace(data.path(), offset);
    }
    client connection({.address = fmt::format("127.0.0.1:{}", 7710 + offset)});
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
    bool restarted = true;
    for (int round = 0; round < 12 && restarted; ++round) {
        const std::size_t target = written + 2000 + (random() % 15'000);
        restarted = eventually([&] { return written >= target || ended; }) &&
                    server.emplace(data.path(), offset).becomes_ready();
    }
    ended = true;
    BOOST_REQUIRE(restarted);
    for (std::future<void>& each : load) {
        each.get();
    }

    BOOST_REQUIRE(server.emplace(data.path(), offset).becomes_ready());
    for (const writer& each : writers) {
        BOOST_CHECK_NO_THROW(each.check_all(connection));
    }
    BOOST_TEST(connection.administer(admin::locate_table{table})->regions.size() > 1);
}
