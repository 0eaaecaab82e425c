// The examples, as built here and as another project would build them.
#include <array>
#include <cstdio>
#include <fstream>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "tests/client/test_node.hpp"
#include "tests/support/temporary_directory.hpp"

namespace troupe::testing {

namespace {

std::string output_of(const std::string& command) {
    // NOLINTNEXTLINE(bugprone-command-processor): the commands are this file's own.
    std::FILE* const pipe = popen((command + " 2>&1").c_str(), "r");
    std::string output;
    std::array<char, 4096> piece{};
    while (const std::size_t size = std::fread(piece.data(), 1, piece.size(), pipe)) {
        output.append(piece.data(), size);
    }
    BOOST_TEST_REQUIRE(pclose(pipe) == 0, command << '\n' << output);
    return output;
}

void check_examples(const std::string& folder) {
    const test_node server;
    BOOST_TEST(output_of(fmt::format("'{}/example_plain' {}", folder, server.address())) ==
               "Ada Lovelace\nvisit 1\nguest99 is Guest\nguest990 is Guest\n1000 rows\n");
    // The thread sanitizer cannot see the locks of CAF's stock scheduler, which this one runs on.
    BOOST_TEST(output_of(fmt::format("TSAN_OPTIONS=report_bugs=0 '{}/example_actors' {}", folder,
                                     server.address())) == "/about: 25\n/home: 75\n");
}

void cmake(const std::string& arguments) {
    output_of(fmt::format("'{}' {}", TROUPE_CMAKE, arguments));
}

void configure(const std::string& source, const std::string& work) {
    cmake(fmt::format("-G Ninja -S '{}' -B '{}/build' -DCMAKE_PREFIX_PATH='{}/installed' "
                      "-DCMAKE_CXX_COMPILER='{}' -DCMAKE_CXX_FLAGS='{}'",
                      source, work, work, TROUPE_COMPILER, TROUPE_CONSUMER_FLAGS));
}

} // namespace

BOOST_AUTO_TEST_SUITE(package)

BOOST_AUTO_TEST_CASE(the_examples_run) {
    check_examples(TROUPE_BUILD_FOLDER);
}

BOOST_AUTO_TEST_CASE(the_examples_build_and_run_against_an_installed_copy) {
    const temporary_directory work;
    cmake(fmt::format("--install '{}' --component client --prefix '{}/installed'",
                      TROUPE_BUILD_FOLDER, work.path()));
    configure(TROUPE_SOURCE_FOLDER "/docs/examples", work.path());
    cmake(fmt::format("--build '{}/build'", work.path()));
    check_examples(work.path() + "/build");
}

BOOST_AUTO_TEST_CASE(a_project_that_holds_the_sources_gets_the_client_and_no_server) {
    const temporary_directory work;
    std::ofstream(work.path() + "/CMakeLists.txt")
        << "cmake_minimum_required(VERSION 3.25)\n"
           "project(holder LANGUAGES CXX)\n"
           "add_subdirectory(\"" TROUPE_SOURCE_FOLDER "\" troupe)\n"
           "add_subdirectory(\"" TROUPE_SOURCE_FOLDER "/docs/examples\" examples)\n";
    configure(work.path(), work.path());
    const std::string steps =
        output_of(fmt::format("ninja -C '{}/build' -t commands", work.path()));
    BOOST_TEST(steps.find("libtroupe_client.a") != steps.npos);
    BOOST_TEST(steps.find("persistence") == steps.npos);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe::testing
