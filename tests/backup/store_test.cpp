// What every kind of store does. tests/stores/run repeats this suite on the real ones.
#include <cstdlib>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "protocol/model/wall_clock.hpp"
#include "tests/backup/test_store.hpp"
#include "tests/support/failure.hpp"

using namespace troupe;

namespace {

using name_list = std::vector<std::string>;

/// Larger than two parts of an upload.
constexpr std::size_t large = (33 << 20) + 17;

class failing_file final : public readable_file {
public:
    std::uint64_t size() const override {
        return large;
    }

    void read(std::uint64_t offset, std::span<char> into) const override {
        if (offset + into.size() == large) {
            throw error(error_code::unavailable, "the source has gone");
        }
    }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(any_store, test_store)

BOOST_AUTO_TEST_CASE(objects_of_any_size_come_back_whole_and_in_ranges) {
    for (const std::size_t size : {std::size_t{0}, std::size_t{1}, std::size_t{70'000}, large}) {
        const std::string bytes = random_bytes(size, 1);
        put("a/object", bytes);
        BOOST_TEST(objects->size("a/object").value() == size);
        std::string streamed;
        stream_file(*open_object(*objects, "a/object"), [&](auto piece) { streamed += piece; });
        BOOST_TEST((streamed == bytes));
        std::string middle(size / 3, '\0');
        objects->read("a/object", size / 2, middle);
        BOOST_TEST((middle == bytes.substr(size / 2, size / 3)));
    }
    BOOST_TEST(names("") == name_list{"a/object"});
}

BOOST_AUTO_TEST_CASE(a_listing_is_sorted_goes_below_its_folder_and_not_beside_it) {
    BOOST_TEST(names("").empty());
    for (const char* name : {"b/2", "b/1", "b/c/3", "bb/4", "a"}) {
        put(name, name);
    }
    BOOST_TEST(names("b") == (name_list{"b/1", "b/2", "b/c/3"}));
    BOOST_TEST(names("") == (name_list{"a", "b/1", "b/2", "b/c/3", "bb/4"}));
    BOOST_TEST(names("a").empty());
    BOOST_TEST(names("none").empty());
    BOOST_TEST(!objects->size("b"));
    const object_info listed = objects->list("b/c").at(0);
    BOOST_TEST(listed.size == 5);
    BOOST_TEST(std::abs(raw(wall_clock()) - raw(listed.modified)) < 600'000);
}

BOOST_AUTO_TEST_CASE(a_listing_goes_past_a_page) {
    name_list written;
    for (int number = 0; number < (given.empty() ? 10 : 1005); ++number) {
        put(written.emplace_back(fmt::format("many/{:04}", number)), "");
    }
    BOOST_TEST((names("many") == written));
}

BOOST_AUTO_TEST_CASE(names_stay_text) {
    const std::string name = "a b&op=DELETE/100%20+é#?<x>;=";
    put(name, "kept");
    BOOST_TEST(fetch(name) == "kept");
    BOOST_TEST(names("a b&op=DELETE") == name_list{name});
    for (const char* bad : {"../x", "a/../../x", "/x", "a//b", "."}) {
        BOOST_TEST(
            reports(failure_of([&] { put(bad, ""); }), error_code::invalid_argument, "path"));
    }
}

BOOST_AUTO_TEST_CASE(a_missing_or_short_object_is_named) {
    std::string buffer(4, '\0');
    put("short", "abcdef");
    for (const std::uint64_t offset : {3, 6, 100}) {
        BOOST_TEST(reports(failure_of([&] { objects->read("short", offset, buffer); }),
                           error_code::data_damaged, "/short is damaged: it is too short"));
    }
    objects->remove("short");
    objects->remove("short");
    BOOST_TEST(!objects->size("short"));
    BOOST_TEST(reports(failure_of([&] { objects->read("short", 0, buffer); }),
                       error_code::data_damaged, "/short is damaged: it is missing"));
}

BOOST_AUTO_TEST_CASE(a_write_that_fails_leaves_the_old_object) {
    put("object", "old");
    BOOST_TEST(reports(failure_of([&] { objects->write("object", failing_file()); }),
                       error_code::unavailable, "the source has gone"));
    BOOST_TEST(fetch("object") == "old");
    BOOST_TEST(names("") == name_list{"object"});
}

BOOST_AUTO_TEST_SUITE_END()
