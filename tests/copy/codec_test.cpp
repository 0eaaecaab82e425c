// What the client of HBase's RPC makes of responses.
#include <boost/test/unit_test.hpp>

#include "protocol/hbase/client/catalog.hpp"
#include "protocol/hbase/client/rows.hpp"
#include "tests/hbase/messages.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

namespace troupe::testing {
namespace {

void list_region(hbase::region_listing& listing, std::string_view start, std::string_view end,
                 bool split = false) {
    const std::string info =
        "PBUF" + message().bytes(3, start).bytes(4, end).number(6, split ? 1 : 0).text();
    cell_list cells;
    cells.add({"info", "regioninfo", info}).add({"info", "server", "host:1"});
    listing.add({"t," + std::string(start) + "," + std::string(end), cells.span()});
}

} // namespace

BOOST_AUTO_TEST_SUITE(hbase_responses)

BOOST_AUTO_TEST_CASE(a_split_parent_gives_way_to_its_daughters_and_a_hole_is_looked_up_again) {
    hbase::region_listing listing;
    list_region(listing, "", "", true);
    list_region(listing, "", "m");
    BOOST_TEST(reports(failure_of([&] { listing.regions({"default", "t"}); }),
                       error_code::region_not_serving, "at the key 'm'"));
    list_region(listing, "m", "");
    BOOST_TEST(listing.regions({"default", "t"}).size() == 2);
}

BOOST_AUTO_TEST_CASE(an_exception_says_whether_to_try_again) {
    const error moved = hbase::error_from_java(
        "a.RegionMovedException", "a.RegionMovedException: Region moved\n\tat a.B.c", false);
    BOOST_TEST((moved.remedy() == remedy::refresh_routing));
    BOOST_TEST(moved.what() == "HBase answered RegionMovedException: Region moved");
    BOOST_TEST((hbase::error_from_java("a.New", "", false).remedy() == remedy::outcome_unknown));
    BOOST_TEST((hbase::error_from_java("a.New", "", true).remedy() == remedy::fix_request));
}

BOOST_AUTO_TEST_CASE(a_write_that_is_not_answered_does_not_count_as_done) {
    const message answer = message().nested(1, message().nested(1, message().number(1, 1)));
    const batch_reply results = hbase::decode_batch_results({.message = answer.text()}, 2, false);
    BOOST_TEST((!results[0].ok() && results[1].ok()));
}

BOOST_AUTO_TEST_CASE(damaged_responses_give_errors_and_nothing_worse) {
    const message body = message().number(1, 2).number(2, 9).number(7, 1).number(8, 1).nested(
        1, message().nested(1, message().number(1, 0).nested(3, message().bytes(1, "a.B"))));
    std::string sample;
    append_sized(sample, message().number(1, 7).text());
    append_sized(sample, body.text());
    sample += key_value("r", "info", "regioninfo", "PBUF") + key_value("r", "table", "state", "");
    mutator mutated(1);
    int pages = 0;
    for (int round = 0; round < 5'000; ++round) {
        const std::string frame = mutated(sample);
        const auto answer = attempt([&] { return hbase::decode_response(frame); });
        if (!answer.ok()) {
            continue;
        }
        pages += failure_of([&] {
            const scan_page page = hbase::decode_scan_page(answer.value());
            hbase::region_listing listing;
            for (const row_view& row : page.rows) {
                listing.add(row);
            }
        })
                     ? 0
                     : 1;
        failure_of([&] { hbase::decode_batch_results(answer.value(), 1, true); });
        failure_of([&] { hbase::decode_schemas(answer.value()); });
        failure_of([&] { hbase::decode_procedure_state(answer.value()); });
        failure_of([&] { hbase::decode_meta_server(answer.value().message); });
        failure_of([&] { hbase::decode_server(hbase::znode_message(mutated("PBUF" + frame))); });
    }
    BOOST_TEST((pages > 0 && pages < 5'000));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe::testing
