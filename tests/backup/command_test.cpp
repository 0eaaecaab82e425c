// What the commands do whatever the store.
#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>

#include "protocol/model/region_task.hpp"
#include "tests/backup/commands.hpp"
#include "tests/support/cluster.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/failure.hpp"

using namespace troupe;

namespace {

words with(words first, const words& more) {
    first.insert(first.end(), more.begin(), more.end());
    return first;
}

/// Whether a restore has loaded rows that have no name of their own yet.
bool has_staged_rows(client& node) {
    const catalog_ptr contents = node.administer(admin::read_catalog{});
    return std::ranges::any_of(contents->tables, [&](const auto& table) {
        return table.first.qualifier.starts_with("incomplete-restore-") &&
               node.table(table.first.text()).count() > 0;
    });
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(commands, backup_fixture)

BOOST_AUTO_TEST_CASE(a_second_backup_neither_sends_nor_reads_unchanged_segments) {
    create_plain_table(node, "t");
    succeed("backup", single);
    const words before = dump(node, "t");
    const std::string first = archive.open({}).id;

    // The node has the blocks in memory, and a backup that read the file would fail.
    const auto file = std::filesystem::directory_iterator(single.data() + "/segments")->path();
    std::fstream(file, std::ios::in | std::ios::out) << "damage";
    node.table("t").put("0555", "f:new", "value");
    succeed("backup", single);
    BOOST_TEST(names("segments").size() == 21);
    BOOST_TEST(archive.open({}).own_bytes() < 1000);

    succeed("restore", single, {"t=then", "--backup", first});
    CHECK_SAME(dump(node, "then"), before);
    BOOST_TEST(mentions(upkeep("remove", {first}), "Removed 1 backup and freed 0 bytes"));
    succeed("restore", single, {"t=now"});
    CHECK_SAME(dump(node, "now"), dump(node, "t"));

    const command_result full = run("backup", single, {"t", "--full"});
    BOOST_TEST(full.status == 1);
    BOOST_TEST(mentions(full, "segment of table 't' is damaged"), full.output);
    BOOST_TEST(names("backups").size() == 1);
}

BOOST_AUTO_TEST_CASE(restored_markers_and_versions_bear_on_later_writes_as_the_originals_do) {
    const table_name table = table_name::parse("t");
    create_varied_table(node, table);
    write_history(node, table, 3, true);
    node.administer(admin::flush{{table}});
    node.administer(admin::compact{{table}, true});
    write_history(node, table, 4, false);
    succeed("backup", single);
    succeed("restore", single, {"t=copy"});

    const auto of_kept = [&](const char* name) {
        words lines = dump(node, name, "", true);
        std::erase_if(lines, [](const auto& line) { return line.find(" kept:") == line.npos; });
        lines.erase(std::ranges::unique(
                        lines, {},
                        [](const std::string& line) { return line.substr(0, line.find(" ttl ")); })
                        .begin(),
                    lines.end());
        return lines;
    };
    CHECK_SAME(of_kept("copy"), of_kept("t"));
    CHECK_SAME(dump(node, "copy"), dump(node, "t"));

    for (const char* name : {"t", "copy"}) {
        for (char row = 0; row < 'a'; row += 4) {
            mutation change{.row = {row, '\xff'}};
            for (const char* family : {"kept", "many", "one", "ordered"}) {
                change.cells.add({family, "q", "later", stamp{4}});
            }
            node.execute(table_name::parse(name), troupe::write{{change}});
        }
    }
    CHECK_SAME(dump(node, "copy"), dump(node, "t"));
}

BOOST_AUTO_TEST_CASE(a_restored_table_is_backed_up_like_any_other) {
    create_varied_table(node, table_name::parse("t"));
    write_history(node, table_name::parse("t"), 5, true);
    succeed("backup", single);
    succeed("restore", single, {"t=copy"});
    write_history(node, table_name::parse("copy"), 6, false);
    succeed("backup", single, {"copy"});
    succeed("restore", single, {"copy=new:again"});
    CHECK_SAME(dump(node, "new:again"), dump(node, "copy"));
}

BOOST_AUTO_TEST_CASE(a_table_is_replaced_only_when_asked) {
    node.create_table("t", {"f"}).put("r", "f:v", "old");
    node.create_table("empty", {"f"});
    table_schema frozen = *contents()->table(table_name::parse("t"))->schema;
    frozen.attributes["READONLY"] = "true";
    node.administer(admin::alter_table{frozen});
    node.administer(admin::disable_table{table_name::parse("empty")});
    succeed("backup", single);
    frozen.attributes.erase("READONLY");
    node.administer(admin::alter_table{frozen});
    node.table("t").put("r", "f:v", "new");

    BOOST_TEST(mentions(run("restore", single, {"t"}), "table 't' exists"));
    BOOST_TEST(mentions(run("restore", single, {"t=x", "empty=x"}), "cannot both"));
    BOOST_TEST(mentions(run("restore", single, {"other"}), "has no table 'other'"));
    BOOST_TEST(mentions(run("restore", single, {"--backup", "../x"}), "no complete backup"));
    BOOST_TEST(mentions(run("backup", single, {"other"}), "'other' does not exist"));
    BOOST_TEST(node.table("t").get("r", "f:v").value() == "new");

    succeed("restore", single, {"--replace"});
    BOOST_TEST(node.table("t").get("r", "f:v").value() == "old");
    BOOST_TEST(contents()->table(table_name::parse("t"))->schema->settings.read_only);
    BOOST_TEST(node.table("empty").count() == 0);
    BOOST_TEST(contents()->tables.size() == 2);
}

BOOST_AUTO_TEST_CASE(an_interrupted_restore_leaves_the_table_as_it_was) {
    create_plain_table(node, "t");
    succeed("backup", single);
    const words backed_up = dump(node, "t");
    node.table("t").put("later", "f:v", "kept");
    for (const int signal : {SIGTERM, SIGKILL}) {
        process restore(command("restore", single, with(slowly, {"--replace"})));
        BOOST_TEST_REQUIRE(eventually([&] { return has_staged_rows(node); }));
        restore.signal(signal);
        BOOST_TEST(restore.wait().status != 0);
        BOOST_TEST(node.table("t").count() == 2001);
        BOOST_TEST(contents()->tables.size() == (signal == SIGKILL ? 2 : 1));
    }
    succeed("backup", single);
    BOOST_TEST(archive.open({}).tables.size() == 1);
    succeed("restore", single,
            {"--replace", "--backup", *archive.ids_in(archive_folder::complete).begin()});
    BOOST_TEST(contents()->tables.size() == 1);
    CHECK_SAME(dump(node, "t"), backed_up);
}

BOOST_AUTO_TEST_CASE(
    an_interrupted_backup_drops_its_snapshot_and_a_killed_ones_has_a_time_to_live) {
    create_plain_table(node, "t");
    process stopped(command("backup", single, slowly));
    BOOST_TEST_REQUIRE(eventually([&] { return !names("segments").empty(); }));
    const std::string id = *archive.ids_in(archive_folder::claims).begin();
    BOOST_TEST(mentions(upkeep("remove", {id}), "is running"));
    stopped.signal(SIGINT);
    BOOST_TEST(mentions(stopped.wait(), "interrupted"));
    BOOST_TEST(contents()->snapshots.empty());
    BOOST_TEST(upkeep("remove", {id}).status == 0);
    BOOST_TEST(names("").empty());

    process killed(command("backup", single, with(slowly, {"--max-hours", "0.5"})));
    BOOST_TEST_REQUIRE(eventually([&] { return !names("claims").empty(); }));
    killed.signal(SIGKILL);
    BOOST_TEST(contents()->snapshots.begin()->second.time_to_live.count() == 1800);
}

BOOST_AUTO_TEST_CASE(keeping_the_newest_backups_counts_them_for_each_table) {
    node.create_table("often", {"f"});
    node.create_table("seldom", {"f"}).put("r", "f:v", "1");
    succeed("backup", single, {"seldom"});
    for (const char* value : {"1", "2", "3"}) {
        node.table("often").put("r", "f:v", value);
        succeed("backup", single, {"often"});
    }
    words expected = names("backups");
    expected.erase(expected.begin() + 1);
    BOOST_TEST(mentions(upkeep("remove", {"--keep", "2"}), "Removed 1 backup"));
    CHECK_SAME(names("backups"), expected);
    BOOST_TEST(upkeep("verify").status == 0);
    BOOST_TEST(mentions(upkeep("remove", {"nonsense"}), "there is no backup"));
    BOOST_TEST(upkeep("remove", {"--keep", "0"}).status == 1);
}

BOOST_AUTO_TEST_CASE(only_a_snapshots_region_shows_its_segments_and_only_within_their_bounds) {
    const table_client table = node.create_table("t", {"f"});
    table.put("r", "f:v", "1");
    node.administer(admin::take_snapshot{"s", table.name()});
    const region_descriptor live = contents()->table(table.name())->regions.at(0);
    BOOST_TEST(reports(failure_of([&] { node.perform(live, tasks::list_segments{}); }),
                       error_code::invalid_argument, "take a snapshot"));

    const region_descriptor still = contents()->snapshots.at("s").table->regions.at(0);
    const auto [fingerprint, size] =
        segment_listing::decode(node.perform(still, tasks::list_segments{}))
            .segments.at(0)
            .identity;
    const auto refusal = [&](tasks::read_segment task) {
        return failure_of([&] { node.perform(still, task); });
    };
    BOOST_TEST(node.perform(still, tasks::read_segment{0, fingerprint, size - 4, 4}) == "TRSG");
    BOOST_TEST(reports(refusal({0, fingerprint, size - 4, 5}), error_code::invalid_argument, ""));
    BOOST_TEST(reports(refusal({0, fingerprint, unlimited, 2}), error_code::invalid_argument, ""));
    BOOST_TEST(reports(refusal({1, fingerprint, 0, 1}), error_code::region_not_serving, ""));
    BOOST_TEST(reports(refusal({0, fingerprint + 1, 0, 1}), error_code::region_not_serving, ""));
}

BOOST_AUTO_TEST_CASE(a_backup_and_a_restore_each_outlive_a_node) {
    cluster three;
    client grid({.address = three.node(0).address()});
    create_plain_table(grid, "t");
    const words unhurried{"--jobs", "2", "--max-rate", "0.5"};

    process backup(command("backup", three.node(0), unhurried));
    BOOST_TEST_REQUIRE(eventually([&] { return !names("segments").empty(); }));
    three.node(0).stop(SIGKILL);
    const command_result backed_up = backup.wait();
    BOOST_TEST_REQUIRE(backed_up.status == 0, backed_up.output);
    three.node(0).start();
    BOOST_TEST(three.await_settled().catalog->snapshots.empty(), backed_up.output);
    BOOST_TEST(names("claims").empty());

    process restore(command("restore", three.node(1), with(unhurried, {"t=copy"})));
    BOOST_TEST_REQUIRE(eventually([&] { return has_staged_rows(grid); }));
    three.node(1).stop(SIGKILL);
    const command_result restored = restore.wait();
    BOOST_TEST_REQUIRE(restored.status == 0, restored.output);
    CHECK_SAME(dump(grid, "copy", "", true), dump(grid, "t", "", true));
}

BOOST_AUTO_TEST_SUITE_END()
