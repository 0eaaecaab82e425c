// `troupe serve` as an operator meets it.
#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>

#include <boost/test/unit_test.hpp>

#include "tests/support/server.hpp"

using namespace troupe;

namespace {

bool contains(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

/// A server that starts after all is stopped, so that the test fails and does not hang.
void check_refused(std::vector<std::string> arguments, const std::string& reason) {
    arguments.insert(arguments.begin(), {troupe_program(), "serve"});
    process refused(arguments);
    if (refused.await_line("ready")) {
        refused.signal(SIGKILL);
    }
    const command_result ended = refused.wait();
    BOOST_TEST_CONTEXT(ended.output) {
        BOOST_TEST(ended.status == 1);
        BOOST_TEST(contains(ended.output, reason));
        BOOST_TEST(std::ranges::count(ended.output, '\n') == 1);
    }
}

std::string shell(const server& node, const std::string& commands) {
    const command_result ended = run_troupe({"shell", "--connect", node.address()}, commands);
    BOOST_TEST(ended.status == 0, ended.output);
    return ended.output;
}

} // namespace

BOOST_AUTO_TEST_CASE(it_says_where_it_is_ready_and_stops_cleanly_on_a_signal) {
    server node;
    for (const int signal : {SIGTERM, SIGINT}) {
        const command_result ended = node.stop(signal);
        BOOST_TEST(ended.status == 0);
        BOOST_TEST(ended.output.starts_with("ready on 127.0.0.1: native port " +
                                            std::to_string(node.port(7710))));
        BOOST_TEST(std::ranges::count(ended.output, '\n') == 1);
        node.start();
    }
}

BOOST_AUTO_TEST_CASE(a_busy_port_or_directory_is_refused_and_the_first_server_goes_on) {
    const server first;
    const temporary_directory other;
    const std::string offset = std::to_string(first.port(0));
    check_refused({"--data", other.path(), "--port-offset", offset}, "the port is in use");
    check_refused({"--data", first.data(), "--port-offset", offset}, "in use by another server");
    BOOST_TEST(contains(shell(first, "create 't', 'f'\n"), "Created table t"));
}

BOOST_AUTO_TEST_CASE(bad_arguments_are_refused_before_the_directory_is_made) {
    const temporary_directory directory;
    const std::string data = directory.path() + "/data";
    check_refused({}, "--data DIR");
    check_refused({"--data", data, "--memroy", "1G"}, "--memroy");
    check_refused({"--data", data, "--memory", "lots"}, "--memory must be a size");
    check_refused({"--data", data, "--memory", "1M"}, "--memory must be at least 32M");
    check_refused({"--data", data, "--port-offset", "150"}, "a multiple of 100");
    check_refused({"--data", data, "--loops", "0"}, "from 1 to 256");
    check_refused({"--data", data, "--config", data + ".toml"}, "no configuration file");
    check_refused({"--data", data, "--bind", "0.0.0.0"}, "--insecure");
    BOOST_TEST(!std::filesystem::exists(data));
}

BOOST_AUTO_TEST_CASE(a_bad_setting_is_refused_with_its_line) {
    const temporary_directory directory;
    const std::string file = directory.path() + "/troupe.toml";
    for (const auto& [line, reason] : std::vector<std::pair<std::string, std::string>>{
             {"memroy = '1G'", "line 2: unknown setting 'memroy'"},
             {"memory = 1G", "line 2, is not TOML"},
             {"memory = [1]", "line 2: memory must be"},
             {"insecure = 'yes'", "line 2: insecure must be true or false"},
             {"max_cell_size = '1T'", "line 2: max_cell_size must be at most 512M"}}) {
        std::ofstream(file) << "loops = 1\n" << line << '\n';
        check_refused({"--data", directory.path() + "/data", "--config", file}, reason);
    }
}

BOOST_AUTO_TEST_CASE(a_setting_in_the_file_takes_effect) {
    const server node("max_cell_size = '1K'\n");
    const command_result ended = run_troupe({"shell", "--connect", node.address()},
                                            "create 't', 'f'\nput 't', 'r', 'f:q', 'v' * 2000\n");
    BOOST_TEST(contains(ended.output, "exceeds limit of 1024 bytes"), ended.output);
}

BOOST_AUTO_TEST_CASE(the_file_that_the_readme_imports_is_still_there_after_a_kill) {
    server node;
    const command_result imported =
        run_troupe({"import", "customers", TROUPE_EXAMPLE_FILE, "--connect", node.address()});
    BOOST_TEST(contains(imported.output, "Loaded 3 rows (9 cells)"), imported.output);

    for (int round = 0; round < 2; ++round) {
        const std::string output =
            shell(node, "get 'customers', '00725'; sum 'customers', 'f:orders'");
        BOOST_TEST(contains(output, "value=Ada Lovelace"), output);
        BOOST_TEST(contains(output, "SUM = 50"), output);
        BOOST_TEST(node.stop(SIGKILL).status == 128 + SIGKILL);
        node.start();
    }
}
