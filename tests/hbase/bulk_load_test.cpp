#include <boost/test/unit_test.hpp>

#include "tests/hbase/served_node.hpp"

namespace troupe::testing {
namespace {

struct loading_node : served_node {
    loading_node() : served_node({.bulk_load_from = {TROUPE_SAMPLES}}) {}

    response load(const std::string& into, const strings& paths, std::string_view family = "f") {
        message request = message().nested(1, region_named(into));
        for (const std::string& path : paths) {
            request.nested(2, message().bytes(1, family).bytes(2, path));
        }
        return data.call("BulkLoadHFile", request);
    }

    static std::string sample(const std::string& name) {
        return "file:" TROUPE_SAMPLES "/" + name + ".hfile";
    }

    strings row() {
        return data.call("Get", get_of("row100")).cells;
    }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(bulk_load_calls, loading_node)

BOOST_AUTO_TEST_CASE(several_files_of_a_family_are_loaded_between_prepare_and_cleanup) {
    const std::string token =
        data.call("PrepareBulkLoad",
                  message().nested(1, table_named("t")).nested(2, region_named(region)))
            .body[1]
            .text();
    BOOST_TEST(load(region, {sample("gz"), sample("empty"), sample("diff")}).body.number(1) == 1);
    BOOST_TEST(data.call("CleanupBulkLoad", message().bytes(1, token)).exception.empty());
    BOOST_TEST(row() == (strings{"row100/f:a=row100", "row100/f:ab=row100"}));
}

BOOST_AUTO_TEST_CASE(a_call_that_is_repeated_while_it_runs_is_answered_each_time) {
    const message request = message()
                                .nested(1, region_named(region))
                                .nested(2, message().bytes(1, "f").bytes(2, sample("lz4")))
                                .bytes(5, "token");
    data.socket.send(framed(call_of(100, "BulkLoadHFile", request)) +
                     framed(call_of(101, "BulkLoadHFile", request)));
    for (int left = 2; left > 0; --left) {
        BOOST_TEST(read_response(data.socket).value().body.number(1) == 1);
    }
    BOOST_TEST(row().size() == 2U);
}

BOOST_AUTO_TEST_CASE(a_file_that_does_not_fit_the_region_is_not_loaded) {
    create_table("u", {"row110"});
    for (const char* key : {"", "row110"}) {
        BOOST_TEST(load(region_of("u", key), {sample("none")}).body.number(1) == 0);
    }
}

BOOST_AUTO_TEST_CASE(one_bad_file_fails_the_call_and_loads_nothing) {
    const response labelled = load(region, {sample("gz"), sample("labelled")});
    BOOST_TEST(labelled.do_not_retry);
    BOOST_TEST(labelled.reason.find("labelled.hfile") != std::string::npos);

    const response outside = load(region, {sample("gz"), TROUPE_SAMPLES "-beside/gz.hfile"});
    BOOST_TEST(outside.do_not_retry);
    BOOST_TEST(outside.reason.find("--bulk-load-from") != std::string::npos);

    BOOST_TEST(load(region, {sample("gz")}, "g").exception == "NoSuchColumnFamilyException");
    BOOST_TEST(row().empty());
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe::testing
