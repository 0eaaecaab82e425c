#include <map>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "actors/client/client.hpp"
#include "protocol/hbase/znodes.hpp"
#include "tests/client/pretend_cluster.hpp"
#include "tests/hbase/served_node.hpp"
#include "tests/support/eventually.hpp"

namespace troupe::testing {
namespace {

/// Has a table `t` of one region, with two read replicas and the row `r`.
struct served_cluster {
    served_cluster() {
        for (std::size_t member = 0; member < pretend_cluster::size; ++member) {
            gateways.push_back(std::make_unique<hbase_gateway>(
                members.loops(member), hbase_options{.rpc_port = 0, .zookeeper_port = 0},
                [&](event_loop&) -> service& { return members.face(member); }));
        }
        client grid({.address = members.address(0)});
        grid.administer(admin::create_table{{.name = table_name::parse("t"),
                                             .families = {{.name = "f"}},
                                             .attributes = {{"REGION_REPLICATION", "3"}}}});
        grid.table("t").put("r", "f:q", "v");
        members.take_arrivals();
    }

    hbase::directory names(std::size_t member = 0) const {
        return {members.face(member).catalog(), {.node = pretend_cluster::id(member)}};
    }

    hbase::server_name server(std::size_t member) const {
        return names(member).server();
    }

    message to_region(std::size_t replica = 0) const {
        const hbase::directory known = names();
        const hbase::named_region& region = known.table({"default", "t"}).regions.front();
        return message().nested(
            1, region_named(replica == 0 ? region.name : region.read_replicas[replica - 1].name));
    }

    rpc_client at(std::size_t member, std::string_view service = "ClientService") const {
        return {gateways[member]->rpc_port(), service, {.cell_blocks = false}};
    }

    static message lookup() {
        return message()
            .nested(1, region_named("hbase:meta,,1"))
            .nested(2, message().bytes(3, "t,r,99999999999999").number(15, 1))
            .number(4, 1)
            .number(5, 1);
    }

    static std::map<std::string, std::string> columns_in(const response& page) {
        std::map<std::string, std::string> columns;
        for (const message& cell : page.body[5].all(1)) {
            columns[cell[3].text()] = cell[6].text();
        }
        return columns;
    }

    pretend_cluster members;
    std::vector<std::unique_ptr<hbase_gateway>> gateways;
};

std::vector<std::uint64_t> start_codes(const std::vector<message>& servers) {
    std::vector<std::uint64_t> codes;
    codes.reserve(servers.size());
    for (const message& server : servers) {
        codes.push_back(server.number(3));
    }
    return codes;
}

using numbers = std::vector<std::uint64_t>;

} // namespace

BOOST_FIXTURE_TEST_SUITE(on_a_cluster, served_cluster)

BOOST_AUTO_TEST_CASE(meta_names_the_primary_and_the_backups_and_keeps_the_name_of_a_region) {
    auto before = columns_in(at(2).call("Scan", lookup()));
    BOOST_TEST(before["server"] == server(0).address());
    BOOST_TEST(before["sn_0001"] == server(1).text());
    BOOST_TEST(before["serverstartcode_0002"] == encode_counter(102));

    members.promote(1);
    auto after = columns_in(at(2).call("Scan", lookup()));
    BOOST_TEST(after["regioninfo"] == before["regioninfo"]);
    BOOST_TEST(after["sn"] == server(1).text());
    BOOST_TEST(after["seqnumDuringOpen"] > before["seqnumDuringOpen"]);
    BOOST_TEST(after["seqnumDuringOpen_0001"] > before["seqnumDuringOpen_0001"]);
}

BOOST_AUTO_TEST_CASE(a_lookup_is_held_until_the_successor_serves) {
    members.hold_lookups(true);
    rpc_client asker = at(2);
    asker.socket.send(framed(call_of(100, "Scan", lookup())));
    BOOST_TEST(asker.call("Get", to_region(2).nested(2, message().bytes(1, "r"))).exception == "");
    members.promote(1);
    members.hold_lookups(false);
    BOOST_TEST(columns_in(read_response(asker.socket).value())["sn"] == server(1).text());
}

BOOST_AUTO_TEST_CASE(a_node_that_is_cut_off_sends_its_clients_to_another) {
    members.cut_off(2);
    BOOST_TEST(eventually([&] {
        BOOST_TEST(at(2).call("Scan", lookup()).exception == "NotServingRegionException");
        raw_socket zookeeper(gateways[2]->zookeeper_port());
        zookeeper.send(framed(std::string(24, '\0') + framed("")));
        return zookeeper.receive(4).empty() &&
               !at(2, "ClientMetaService").call("GetMetaRegionLocations").exception.empty();
    }));
    BOOST_TEST(at(1).call("Scan", lookup()).exception == "");
}

BOOST_AUTO_TEST_CASE(row_calls_at_another_node_are_told_where_to_go) {
    const std::string moved = fmt::format(
        "Region moved to: hostname=127.0.0.1 port={} startCode=100. As of locationSeqNum=1.",
        server(0).port);
    const message get = message().bytes(1, "r");
    const message put = mutation_of(mutation_type::put, "r", "q", "w");
    rpc_client backup = at(1);
    for (const response& answer : {backup.call("Get", to_region().nested(2, get)),
                                   backup.call("Mutate", to_region().nested(2, put)),
                                   backup.call("Scan", to_region().nested(2, message()))}) {
        BOOST_TEST(answer.exception == "RegionMovedException");
        BOOST_TEST(answer.reason == moved);
        BOOST_TEST(!answer.do_not_retry);
    }
    const message batch = message().nested(1, to_region().nested(3, message().nested(3, get)));
    BOOST_TEST(backup.call("Multi", batch).body[1][2][2].text().ends_with(moved));
    BOOST_TEST(members.take_arrivals().empty());

    BOOST_TEST(at(0).call("Get", to_region().nested(2, get)).body[1].numbers(4).empty());
    BOOST_TEST((members.take_arrivals() == std::vector{arrival{0, reach::local_primary}}));
}

BOOST_AUTO_TEST_CASE(a_large_batch_reaches_its_region_in_slices_and_in_order) {
    constexpr std::uint64_t count = 10'000;
    message actions = to_region();
    for (std::uint64_t index = 0; index < count; ++index) {
        const message put = mutation_of(mutation_type::put, "r", "q", std::to_string(index));
        actions.nested(3, message().number(1, index).nested(2, put));
    }
    rpc_client primary = at(0);
    const auto answers = primary.call("Multi", message().nested(1, actions)).body[1].all(1);
    BOOST_TEST(answers.size() == count);
    BOOST_TEST(answers.back().number(1) == count - 1);
    BOOST_TEST(answers.back().all(3).empty());
    BOOST_TEST(members.take_arrivals().size() == 3);
    const response got = primary.call("Get", to_region().nested(2, message().bytes(1, "r")));
    BOOST_TEST(got.body[1][1][6].text() == "9999");
}

BOOST_AUTO_TEST_CASE(a_read_replica_gives_stale_rows_and_refuses_changes) {
    rpc_client backup = at(1);
    const response got = backup.call("Get", to_region(1).nested(2, message().bytes(1, "r")));
    BOOST_TEST(got.body[1][1][6].text() == "v");
    BOOST_TEST(got.body[1].number(4) == 1);
    const response none = backup.call("Get", to_region(1).nested(2, message().bytes(1, "x")));
    BOOST_TEST(none.body[1].number(4) == 1);
    const response page = backup.call("Scan", to_region(1).nested(2, message()).number(4, 10));
    BOOST_TEST(page.body.number(6) == 1);
    BOOST_TEST(page.body[5].number(4) == 1);
    BOOST_TEST((members.take_arrivals() == std::vector(3, arrival{1, reach::local_copy})));

    const message put = mutation_of(mutation_type::put, "r", "q", "w");
    BOOST_TEST(at(0).call("Mutate", to_region(1).nested(2, put)).do_not_retry);
    const message batch = message().nested(1, to_region(1).nested(3, message().nested(2, put)));
    BOOST_TEST(at(0).call("Multi", batch).body[1][2][1].text().ends_with("DoNotRetryIOException"));
    BOOST_TEST(at(1, "MasterService").call("MoveRegion", to_region(1)).do_not_retry);
    BOOST_TEST(members.take_arrivals().empty());
}

BOOST_AUTO_TEST_CASE(the_status_has_live_and_dead_servers_and_regions_in_transition) {
    members.kill(0);
    const message status = at(1, "MasterService").call("GetClusterStatus").body[1];
    BOOST_TEST(start_codes(status.all(11)) == (numbers{101, 102}));
    BOOST_TEST(start_codes(status.all(3)) == numbers{100});
    BOOST_TEST(start_codes(status.all(7)) == numbers{101});
    BOOST_TEST(start_codes(status.all(8)) == numbers{102});
    BOOST_TEST(status.all(4).size() == 1);
    // A read replica each, and the two system tables for the node that is asked.
    BOOST_TEST(status.all(2)[0][2].all(5).size() == 3);
    BOOST_TEST(status.all(2)[1][2].all(5).size() == 1);
    BOOST_TEST(at(2, "AdminService").call("GetOnlineRegion").body[1].number(7) == 2);
}

BOOST_AUTO_TEST_CASE(the_registries_list_every_node_with_the_one_that_is_asked_first) {
    rpc_client registry = at(1, "ClientMetaService");
    BOOST_TEST(start_codes(registry.call("GetBootstrapNodes").body.all(1)) ==
               (numbers{101, 100, 102}));
    BOOST_TEST(registry.call("GetMetaRegionLocations").body[1][2].number(3) == 101);
    BOOST_TEST(hbase::find_znode(names(1), "/hbase/rs")->children ==
               (strings{server(1).text(), server(0).text(), server(2).text()}));
    BOOST_TEST(hbase::find_znode(names(1), "/hbase/backup-masters")->children.size() == 2);
}

BOOST_AUTO_TEST_CASE(a_move_to_a_server_that_is_not_there_is_refused) {
    const message nowhere = message().bytes(1, "elsewhere").number(2, 16000);
    const response refused =
        at(1, "MasterService").call("MoveRegion", to_region().nested(2, nowhere));
    BOOST_TEST(refused.do_not_retry);
    BOOST_TEST(refused.reason.find("elsewhere:16000") != std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe::testing
