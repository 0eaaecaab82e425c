#include <filesystem>
#include <fstream>
#include <string>

#include <boost/test/unit_test.hpp>
#include <sys/stat.h>

#include "persistence/archive/input_places.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/temporary_directory.hpp"

namespace troupe {

namespace {

namespace fs = std::filesystem;

struct allowed_place {
    allowed_place() {
        fs::create_directories(inside + "/deep");
        fs::create_directories(inside + "put");
        std::ofstream(inside + "/deep/a b:c") << "inside";
        std::ofstream(inside + "put/file") << "outside";
    }

    std::string read(const std::string& path) const {
        const auto file = places.open(path);
        std::string bytes(file->size(), '\0');
        file->read(0, bytes);
        return bytes;
    }

    bool refuses(const std::string& path, std::string_view reason) const {
        const auto failure = failure_of([&] { read(path); });
        return reports(failure, error_code::invalid_argument, reason) &&
               reports(failure, error_code::invalid_argument, "--from");
    }

    temporary_directory top;
    std::string inside = top.path() + "/in";
    input_places places{{inside + "/"}, "--from"};
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(input, allowed_place)

BOOST_AUTO_TEST_CASE(a_file_under_a_place_opens_by_any_of_hadoops_spellings) {
    for (const char* scheme : {"", "file:", "file://"}) {
        BOOST_TEST(read(scheme + inside + "/deep/a b:c") == "inside");
    }
    fs::create_symlink("deep/a b:c", inside + "/link");
    BOOST_TEST(read(inside + "/link") == "inside");
}

BOOST_AUTO_TEST_CASE(no_path_or_link_leads_out_of_a_place) {
    BOOST_TEST(refuses(inside + "put/file", "no allowed place"));
    BOOST_TEST(refuses(inside + "/../input/file", "no . or .."));
    BOOST_TEST(refuses(inside + std::string("/deep/a b:c\0x", 13), "must be absolute"));
    BOOST_TEST(refuses("in/deep/a b:c", "must be absolute"));
    BOOST_TEST(refuses("hdfs://elsewhere" + inside + "/deep/a b:c", "no allowed place"));
    BOOST_TEST(refuses("s3a://bucket" + inside + "/file", "neither"));
    BOOST_TEST(!attempt([&] { return read(inside + "/" + inside + "put/file"); }).ok());
    fs::create_symlink("../input/file", inside + "/relative");
    fs::create_directory_symlink(inside + "put", inside + "/absolute");
    BOOST_TEST(refuses(inside + "/relative", "a link leads out"));
    BOOST_TEST(refuses(inside + "/absolute/file", "a link leads out"));
}

BOOST_AUTO_TEST_CASE(only_regular_files_are_opened) {
    BOOST_TEST(::mkfifo((inside + "/pipe").c_str(), 0600) == 0);
    BOOST_TEST(refuses(inside + "/pipe", "not a regular file"));
    BOOST_TEST(refuses(inside + "/deep", "not a regular file"));
    BOOST_TEST(refuses(inside + "/missing", "No such file"));
}

BOOST_AUTO_TEST_CASE(with_no_place_nothing_is_opened_and_a_malformed_one_is_refused) {
    BOOST_TEST(reports(failure_of([&] { input_places({}, "--from").open(inside + "/deep/a b:c"); }),
                       error_code::invalid_argument, "no place is allowed"));
    for (const char* place :
         {"", "ftp://host/in", "hdfs:///in", "file://host/in", "file:/a/../b"}) {
        BOOST_TEST(reports(failure_of([&] { input_places({place}, "--from"); }),
                           error_code::invalid_argument, "--from takes"),
                   place);
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe
