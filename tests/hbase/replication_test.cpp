// The calls with which an HBase replicates into a peer.
#include <boost/test/unit_test.hpp>

#include "protocol/hbase/replication.hpp"
#include "tests/hbase/served_node.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

namespace troupe::testing {
namespace {

constexpr std::uint8_t delete_column_code = 12;

struct shipment {
    shipment& entry(std::string_view table, const strings& cells) {
        const message origin = message().number(1, 0x8000'0000'0000'00ff).number(2, 0xa'000b'400c);
        request.nested(1, message()
                              .nested(1, message().bytes(2, table).nested(8, origin))
                              .number(3, cells.size()));
        for (const std::string& each : cells) {
            block += each;
        }
        return *this;
    }

    message request;
    std::string block;
};

struct peer_node : served_node {
    response ship(const shipment& sent) {
        return sink.call("ReplicateWALEntry", sent.request, sent.block);
    }

    strings read(const std::string& table, const std::string& row) {
        return data
            .call("Get", message()
                             .nested(1, region_named(region_of(table, row)))
                             .nested(2, message().bytes(1, row)))
            .cells;
    }

    rpc_client sink{gateway.rpc_port(), "AdminService"};
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(replication_sink, peer_node)

BOOST_AUTO_TEST_CASE(edits_reach_their_regions_in_order_with_their_stamps_and_may_come_again) {
    create_table("u", {"m"});
    shipment sent;
    sent.entry("u", {key_value("a", "f", "q", "first", stamp{5}),
                     key_value("z", "f", "gone", "v", stamp{5}),
                     key_value("a", "f", "q", "older", stamp{4})})
        .entry("t", {key_value("", "METAFAMILY", "HBASE::FLUSH", "", stamp{5})})
        .entry("u", {key_value("a", "f", "q", "second", stamp{5}),
                     key_value("z", "f", "gone", "", stamp{5}, delete_column_code),
                     key_value("z", "f", "kept", "v", stamp{1})});
    for (int time = 0; time < 2; ++time) {
        BOOST_TEST(ship(sent).exception.empty());
        BOOST_TEST(read("u", "a") == strings{"a/f:q=second"});
        BOOST_TEST(read("u", "z") == strings{"z/f:kept=v"});
    }
}

BOOST_AUTO_TEST_CASE(an_edit_that_cannot_be_applied_fails_the_call_and_leaves_its_row_untouched) {
    const std::string good = key_value("a", "f", "q", "v", stamp{5});
    BOOST_TEST(ship(shipment().entry("none", {good})).exception == "TableNotFoundException");
    BOOST_TEST(
        ship(shipment().entry("t", {good, key_value("a", "g", "q", "v", stamp{5})})).exception ==
        "NoSuchColumnFamilyException");
    BOOST_TEST(read("t", "a").empty());
}

BOOST_AUTO_TEST_CASE(a_bulk_load_holds_replication_up_until_the_table_says_to_skip_it) {
    shipment sent;
    sent.entry("t", {key_value("", "METAFAMILY", "HBASE::BULK_LOAD", "", stamp{5})});
    BOOST_TEST(ship(sent).reason.find("troupe.replication.skip.bulkloads") != std::string::npos);
    alter("troupe.replication.skip.bulkloads", "true");
    BOOST_TEST(ship(sent).exception.empty());
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE(a_replicated_write_is_durable_and_names_the_clusters_that_it_has_passed) {
    shipment sent;
    sent.entry("t", {key_value("a", "f", "q", "v", stamp{5})});
    const auto tables = hbase::decode_replication(sent.request.text(), sent.block);
    const write& change = tables.at({"default", "t"}).writes.at(0);
    BOOST_TEST(change.origins == strings{"0000000a-000b-400c-8000-0000000000ff"});
    BOOST_TEST((change.durability == durability::sync_wal));

    mutator mutated(1);
    int refused = 0;
    for (int round = 0; round < 5'000; ++round) {
        const std::string request =
            round % 2 == 0 ? mutated(sent.request.text()) : sent.request.text();
        const std::string block = round % 2 == 1 ? mutated(sent.block) : sent.block;
        refused += failure_of([&] { hbase::decode_replication(request, block); }) ? 1 : 0;
    }
    BOOST_TEST((refused > 0 && refused < 5'000));
}

} // namespace troupe::testing
