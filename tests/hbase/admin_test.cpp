#include <boost/test/unit_test.hpp>

#include "actors/gateway/hbase/procedure_table.hpp"
#include "tests/hbase/served_node.hpp"
#include "tests/support/failure.hpp"

namespace troupe::testing {
namespace {

strings qualifiers_in(const response& listed) {
    strings qualifiers;
    for (const message& name : listed.body.all(1)) {
        qualifiers.push_back(name[2].text());
    }
    return qualifiers;
}

message snapshot_of(std::string_view name, std::string_view table) {
    return message().nested(1, message().bytes(1, name).bytes(2, table));
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(admin_calls, served_node)

BOOST_AUTO_TEST_CASE(a_region_is_named_as_hbase_would_name_it) {
    catalog contents;
    const table_schema schema{.name = {"default", "test"}};
    contents.tables[schema.name] = std::make_shared<table_entry>(
        table_entry{.schema = std::make_shared<table_schema>(schema),
                    .regions = {{.id = region_id{7}, .created = stamp{1358563771069}}}});
    const hbase::directory names(std::make_shared<catalog>(contents), {});

    const std::string name = "test,,1358563771069.5abe935175f8f3c2b744eaa1a3811431.";
    BOOST_TEST(raw(names.region(name).descriptor->id) == 7);
    BOOST_TEST(names.region("5abe935175f8f3c2b744eaa1a3811431").name == name);
    BOOST_TEST(names.region("1588230740").name == "hbase:meta,,1");
}

BOOST_AUTO_TEST_CASE(a_change_that_is_retried_is_given_its_first_procedure) {
    const message disable = message().nested(1, table_named("t")).number(2, 5).number(3, 6);
    const std::uint64_t procedure = master.call("DisableTable", disable).body.number(1);
    rpc_client again(gateway.rpc_port(), "MasterService");
    BOOST_TEST(again.call("DisableTable", disable).body.number(1) == procedure);
    BOOST_TEST(again.call("getProcedureResult", message().number(1, procedure)).body.number(1) ==
               2);
    BOOST_TEST(again.call("getProcedureResult", message().number(1, 3)).body.number(1) == 0);

    BOOST_TEST(again.call("DisableTable", message().nested(1, table_named("t"))).exception ==
               "TableNotEnabledException");
}

BOOST_AUTO_TEST_CASE(tables_are_listed_by_pattern_namespace_and_state) {
    create_table("t2");
    master.call("DisableTable", message().nested(1, table_named("t2")));
    BOOST_TEST(qualifiers_in(master.call("GetTableNames")) == (strings{"t", "t2"}));
    BOOST_TEST(qualifiers_in(master.call("GetTableNames", message().bytes(1, "default:t"))) ==
               strings{"t"});
    BOOST_TEST(qualifiers_in(master.call("ListTableNamesByState", message().number(1, 0))) ==
               strings{"t2"});
    BOOST_TEST(
        qualifiers_in(master.call("ListTableNamesByNamespace", message().bytes(1, "hbase"))) ==
        (strings{"meta", "namespace"}));
    BOOST_TEST(qualifiers_in(master.call("GetTableNames", message().number(2, 1))) ==
               (strings{"t", "t2", "meta", "namespace"}));
}

BOOST_AUTO_TEST_CASE(the_messages_that_hbases_shell_takes_apart_have_its_form) {
    const response missing = master.call("DeleteNamespace", message().bytes(1, "none"));
    BOOST_TEST(missing.exception == "NamespaceNotFoundException");
    BOOST_TEST(missing.reason.starts_with("NamespaceNotFoundException: none\n"));
    BOOST_TEST(master.call("DeleteTable", message().nested(1, table_named("t"))).reason == "t");
}

BOOST_AUTO_TEST_CASE(a_region_with_any_data_has_a_megabyte_of_files) {
    rpc_client server(gateway.rpc_port(), "AdminService");
    const message request = message().nested(1, table_named("t"));
    BOOST_TEST(server.call("GetRegionLoad", request).body[1].number(5) == 0);
    put("r", "q", "v");
    BOOST_TEST(server.call("GetRegionLoad", request).body[1].number(5) == 1);
    BOOST_TEST(server.call("FlushRegion", to_region()).exception.empty());
    BOOST_TEST(server.call("GetRegionLoad", request).body[1].number(5) == 1);
}

BOOST_AUTO_TEST_CASE(a_split_region_sends_its_clients_to_its_daughters) {
    put("z", "q", "v");
    rpc_client server(gateway.rpc_port(), "AdminService");
    const message info = server.call("GetRegionInfo", to_region()).body[1];
    BOOST_TEST(master.call("SplitRegion", message().nested(1, info).bytes(2, "m")).exception == "");
    BOOST_TEST(data.call("Get", get_of("z")).exception == "NotServingRegionException");

    region = region_of("t", "z");
    BOOST_TEST(region.starts_with("t,m,"));
    BOOST_TEST(data.call("Get", get_of("z")).cells == strings{"z/f:q=v"});
}

BOOST_AUTO_TEST_CASE(an_unassigned_region_neither_serves_nor_moves) {
    master.call("UnassignRegion", to_region());
    BOOST_TEST(data.call("Get", get_of("r")).exception == "NotServingRegionException");
    BOOST_TEST(master.call("MoveRegion", to_region()).exception == "DoNotRetryRegionException");
    master.call("AssignRegion", to_region());
    BOOST_TEST(data.call("Get", get_of("r")).exception == "");
    BOOST_TEST(master.call("AssignRegion", to_region()).exception == "DoNotRetryRegionException");
}

BOOST_AUTO_TEST_CASE(a_merged_region_lists_its_parents_in_key_order) {
    create_table("halves", {"m"});
    master.call("MergeTableRegions", message()
                                         .nested(1, region_named(region_of("halves", "z")))
                                         .nested(1, region_named(region_of("halves", "a"))));
    const std::string merged = region_of("halves", "a");
    region = "hbase:meta,,1";
    const strings cells = data.call("Get", get_of(merged)).cells;
    const auto start_of = [&](std::size_t number, const std::string& column) {
        const std::string& cell = cells.at(number);
        return message(cell.substr(cell.find(column + "=PBUF") + column.size() + 5))[3].text();
    };
    BOOST_TEST(start_of(0, "merge0000") == "");
    BOOST_TEST(start_of(1, "merge0001") == "m");
}

BOOST_AUTO_TEST_CASE(a_minor_compaction_waits_for_as_many_files_as_the_table_says) {
    rpc_client server(gateway.rpc_port(), "AdminService");
    const auto files = [&] {
        return server.call("GetStoreFile", to_region().bytes(2, "f")).body.all(1).size();
    };
    const auto compact = [&] {
        server.call("CompactRegion", to_region());
        while (server.call("GetRegionInfo", to_region()).body.number(2) != 0) {
        }
    };
    alter("hbase.hstore.compaction.min", "5");
    for (const char* row : {"a", "b", "c", "d"}) {
        put(row, "q", "v");
        server.call("FlushRegion", to_region());
    }
    compact();
    BOOST_TEST(files() == 4);
    alter("hbase.hstore.compaction.min", "4");
    compact();
    BOOST_TEST(files() == 1);
}

BOOST_AUTO_TEST_CASE(restoring_a_snapshot_under_a_new_name_clones_it) {
    put("r", "q", "v");
    BOOST_TEST(master.call("Snapshot", snapshot_of("s", "none")).exception ==
               "SnapshotCreationException");
    master.call("Snapshot", snapshot_of("s", "t"));
    BOOST_TEST(master.call("IsSnapshotDone", snapshot_of("s", "t")).body.number(1) == 1);
    BOOST_TEST(master.call("RestoreSnapshot", snapshot_of("s", "t")).exception ==
               "TableNotDisabledException");

    master.call("RestoreSnapshot", snapshot_of("s", "copy"));
    region = region_of("copy", "r");
    BOOST_TEST(data.call("Get", get_of("r")).cells == strings{"r/f:q=v"});
}

BOOST_AUTO_TEST_CASE(a_store_file_tracker_is_stored_and_echoed) {
    const message table = message().nested(1, table_named("t"));
    const auto tracker = [&] { return master.call("GetTableDescriptors", table).body[1][2][2]; };
    BOOST_TEST(tracker().text() == "DEFAULT");
    master.call("ModifyTableStoreFileTracker", message(table).bytes(2, "FILE"));
    BOOST_TEST(tracker().text() == "FILE");
    BOOST_TEST(
        master.call("ModifyTableStoreFileTracker", message(table).bytes(2, "X")).do_not_retry);
}

BOOST_AUTO_TEST_CASE(a_switch_tells_its_state_before) {
    const message both_off = message().number(1, 0).number(3, 0).number(3, 1);
    BOOST_TEST(master.call("SetSplitOrMergeEnabled", both_off).body.numbers(1) ==
               (std::vector<std::uint64_t>{1, 1}));
    BOOST_TEST(master.call("IsSplitOrMergeEnabled", message().number(1, 1)).body.number(1) == 0);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE(the_registry_tells_the_advertised_address) {
    served_node served({.advertise = "db.example:26000"});
    rpc_client registry(served.gateway.rpc_port(), "ClientMetaService");
    const message server = registry.call("GetMetaRegionLocations").body[1][2];
    BOOST_TEST(server[1].text() == "db.example");
    BOOST_TEST(server.number(2) == 26000);

    raw_socket newest(served.gateway.rpc_port());
    newest.send("Regist");
    BOOST_TEST(read_response(newest)->body.text() == registry.call("GetClusterId").body.text());

    for (const char* wrong : {"db:", "db:70000", ":1", "a,b", "::1"}) {
        BOOST_TEST(reports(failure_of([wrong] { served_node({.advertise = wrong}); }),
                           error_code::invalid_argument, "HOST:PORT"));
    }
}

BOOST_AUTO_TEST_CASE(old_procedures_are_forgotten_but_not_one_that_runs) {
    hbase::procedure_table procedures(stamp{1});
    const auto slow = procedures.start("Slow", "ada", {}).id;
    const auto oldest = slow + 1;
    for (std::uint64_t count = 1; count <= hbase::procedure_table::max_remembered; ++count) {
        procedures.finish(procedures.start("Quick", "ada", {1, count}).id, std::nullopt);
    }
    BOOST_TEST(!procedures.find(oldest));
    BOOST_TEST(procedures.start("Quick", "ada", {1, 2}).is_retry);
    BOOST_TEST(!procedures.start("Quick", "bob", {1, 3}).is_retry);
    BOOST_TEST(procedures.running().at(0).id == slow);

    procedures.finish(slow, error(error_code::io_failed, "it failed"));
    BOOST_TEST(reports(procedures.find(slow)->failure, error_code::io_failed, "it failed"));
}

} // namespace troupe::testing
