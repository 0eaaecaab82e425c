#include <filesystem>
#include <set>

#include <boost/test/unit_test.hpp>
#include <fcntl.h>

#include "persistence/files/checksum.hpp"
#include "persistence/files/descriptor.hpp"
#include "persistence/files/disk_file_system.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/memory_file_system.hpp"
#include "tests/support/temporary_directory.hpp"

using namespace troupe;

BOOST_AUTO_TEST_SUITE(files)

BOOST_AUTO_TEST_CASE(the_checksum_is_xxh3_and_depends_on_its_seed) {
    BOOST_TEST(checksum("", 0) == 0x2d06800538d394c2U);
    BOOST_TEST(checksum("row", 1) != checksum("row", 2));
}

BOOST_AUTO_TEST_CASE(a_data_directory_and_its_files_are_private) {
    using std::filesystem::perms;
    const temporary_directory parent;
    const std::string path = parent.path() + "/new/data/";
    replace_file(*open_data_directory(path), "name", "contents");
    BOOST_CHECK(std::filesystem::status(path).permissions() == perms::owner_all);
    BOOST_CHECK(std::filesystem::status(path + "name").permissions() ==
                (perms::owner_read | perms::owner_write));
}

BOOST_AUTO_TEST_CASE(a_data_directory_has_one_user_at_a_time) {
    const temporary_directory directory;
    auto first = open_data_directory(directory.path());
    const auto open_again = [&] { open_data_directory(directory.path()); };
    BOOST_TEST(reports(failure_of(open_again), error_code::invalid_argument, "in use"));
    first.reset();
    BOOST_CHECK_NO_THROW(open_again());
}

BOOST_AUTO_TEST_CASE(a_plain_file_is_refused_as_a_data_directory) {
    const temporary_directory directory;
    replace_file(*open_data_directory(directory.path()), "plain", "");
    const std::string path = directory.path() + "/plain";
    BOOST_TEST(
        reports(failure_of([&] { open_data_directory(path); }), error_code::io_failed, path));
}

BOOST_AUTO_TEST_CASE(a_missing_or_short_file_is_reported_by_name) {
    const temporary_directory directory;
    const auto files = open_data_directory(directory.path());
    BOOST_TEST(reports(failure_of([&] { files->open("gone"); }), error_code::data_damaged, "gone"));
    replace_file(*files, "short", "abc");
    std::string into(4, ' ');
    BOOST_TEST(reports(failure_of([&] { files->open("short")->read(0, into); }),
                       error_code::data_damaged, "short"));
}

BOOST_AUTO_TEST_CASE(a_large_file_is_shrunk_as_its_last_name_goes_and_not_before) {
    const temporary_directory directory;
    const auto files = open_data_directory(directory.path());
    const std::string contents(20 << 20, 'x');
    replace_file(*files, "large", contents);
    std::filesystem::create_hard_link(files->path_of("large"), files->path_of("hard"));
    std::filesystem::create_symlink("hard", files->path_of("soft"));
    files->remove("large");
    files->remove("soft");
    BOOST_CHECK(read_file(*files, "hard") == contents);
    const descriptor held(files->path_of("hard"), O_RDONLY);
    files->remove("hard");
    BOOST_TEST(held.size() <= 8U << 20U);
    BOOST_CHECK_NO_THROW(files->remove("hard"));
    BOOST_TEST(files->list(".").empty());
}

BOOST_AUTO_TEST_CASE(any_number_of_readable_files_share_a_few_descriptors) {
    const temporary_directory directory;
    const auto files = open_data_directory(directory.path());
    std::vector<std::unique_ptr<readable_file>> readers;
    for (int index = 0; index < 1200; ++index) {
        const std::string name = std::to_string(1000 + index);
        const auto written = files->create(name);
        written->append(name);
        written->sync();
        readers.push_back(files->open(name));
    }
    for (int index = 0; index < 2400; ++index) {
        std::string contents(4, ' ');
        readers[index % 1200]->read(0, contents);
        BOOST_REQUIRE_EQUAL(contents, std::to_string(1000 + (index % 1200)));
    }
    BOOST_TEST(std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}) < 300);
}

BOOST_AUTO_TEST_CASE(a_replaced_file_is_old_or_new_after_any_crash) {
    std::set<std::string> seen;
    for (std::uint64_t step = 0; step < 6; ++step) {
        memory_file_system files;
        replace_file(files, "name", "old");
        files.crash_after(step);
        const bool replaced = !failure_of([&] { replace_file(files, "name", "new"); });
        for (std::uint64_t seed = 0; seed < 20; ++seed) {
            const std::string contents = read_file(*files.after_power_cut(seed), "name");
            BOOST_TEST((contents == "new" || !replaced));
            seen.insert(contents);
        }
    }
    BOOST_CHECK((seen == std::set<std::string>{"new", "old"}));
}

BOOST_AUTO_TEST_CASE(a_simulated_power_cut_tears_unsynced_sectors_in_any_order) {
    const std::string written(512, 'x');
    const std::string lost(512, '\0');
    memory_file_system files;
    const auto file = files.create("name");
    BOOST_TEST(!files.after_power_cut(memory_file_system::drop_unsynced)->exists("name"));
    files.sync_directory(".");
    file->append(written + written);
    std::set<std::string> seen;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        seen.insert(read_file(*files.after_kill()->after_power_cut(seed), "name"));
    }
    for (const std::string& expected : {std::string(), written, lost + written, written + lost}) {
        BOOST_TEST(seen.contains(expected));
    }
}

BOOST_AUTO_TEST_SUITE_END()
