// `troupe copy` between two real nodes. HBase's part is played by a node's own HBase port.
#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "actors/client/client.hpp"
#include "protocol/model/stored_row.hpp"
#include "protocol/model/wall_clock.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/server.hpp"

namespace troupe {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using strings = std::vector<std::string>;

struct node_in_use {
    std::string by_zookeeper() const {
        return fmt::format("hbase+zk://127.0.0.1:{}/hbase", node.port(2181));
    }

    std::string by_registry() const {
        return fmt::format("hbase+rpc://127.0.0.1:{}", node.port(16000));
    }

    void create(const std::string& table, std::vector<family_schema> families,
                strings splits = {}) {
        grid.administer(admin::create_table{{table_name::parse(table), std::move(families)},
                                            std::move(splits)});
    }

    void store(const std::string& table, const std::string& row, const cell& stored) {
        write change;
        add_stored_cell(change, row, stored);
        grid.execute(table_name::parse(table), std::move(change));
    }

    strings cells(const std::string& table, query wanted = {}) {
        wanted.versions = all_versions;
        strings found;
        scanner rows = grid.scan(table_name::parse(table), {.query = wanted});
        while (const auto row = rows.next()) {
            for (const cell& each : row->cells) {
                found.push_back(fmt::format("{}/{}:{}@{}#{}~{}={}", printable(row->key),
                                            each.family, printable(each.qualifier), raw(each.stamp),
                                            raw(each.type), each.time_to_live.count(),
                                            printable(each.value)));
            }
        }
        return found;
    }

    table_entry_ptr entry(const std::string& table) {
        return grid.administer(admin::locate_table{table_name::parse(table)});
    }

    server node;
    client grid{{.address = node.address()}};
};

struct two_nodes {
    strings command(const std::string& from, const std::string& to, strings more) const {
        more.insert(more.begin(), {"copy", "--from", from, "--to", to});
        if (std::ranges::count(more, "--verify-only") + std::ranges::count(more, "--schema-only") ==
            0) {
            more.insert(more.end(), {"--checkpoint", checkpoint});
        }
        return more;
    }

    strings forward(strings more = {}) const {
        return command(old.by_zookeeper(), fresh.node.address(), std::move(more));
    }

    std::string checkpoint_text() const {
        std::ostringstream text;
        text << std::ifstream(checkpoint).rdbuf();
        return text.str();
    }

    /// Three regions of ten rows each.
    void fill_plainly() {
        old.create("t", {{"f"}}, {"b", "c"});
        for (int row = 0; row < 30; ++row) {
            old.store("t", fmt::format("{}{}", "abc"[row / 10], row), {"f", "q", "v", stamp{10}});
        }
    }

    /// Returns once a copy has done all that it can without the table's second region.
    std::unique_ptr<process> start_stalled_copy(strings more = {}) {
        old.grid.administer(admin::unassign_region{old.entry("t")->regions[1].id});
        strings arguments = forward(std::move(more));
        arguments.insert(arguments.begin(), troupe_program());
        auto copy = std::make_unique<process>(arguments);
        BOOST_REQUIRE(eventually([&] {
            return checkpoint_text().find("table\tt\nstored\tb\tc\n") != std::string::npos;
        }));
        return copy;
    }

    void end_stall() {
        old.grid.administer(admin::assign_region{old.entry("t")->regions[1].id});
    }

    node_in_use old;
    node_in_use fresh;
    temporary_directory folder;
    std::string checkpoint = folder.path() + "/checkpoint";
};

void expect(const command_result& ran, int status, std::string_view words) {
    BOOST_TEST((ran.status == status && ran.output.find(words) != std::string::npos),
               "wanted " << status << " and " << words << ", got " << ran.status << " and "
                         << ran.output);
}

/// Puts and every kind of marker on few cells, so that they meet.
void write_history(node_in_use& at, const std::string& table, const strings& families,
                   unsigned seed) {
    std::mt19937 random(seed);
    std::vector<operation> writes;
    for (int step = 0; step < 3'000; ++step) {
        const std::string row = {static_cast<char>(random() % 16 * 17), '\0',
                                 static_cast<char>(random() % 4)};
        const std::string qualifier(random() % 3, '\xff');
        const std::string value = std::to_string(step);
        cell stored{families[random() % families.size()], qualifier, value,
                    stamp{static_cast<std::int64_t>(1 + (random() % 9))}};
        if (random() % 5 == 0) {
            stored.type = static_cast<cell_type>(random() % 4);
        } else if (random() % 9 == 0) {
            stored.time_to_live = random() % 2 == 0 ? 1ms : 1'000'000h;
        }
        add_stored_cell(std::get<write>(writes.emplace_back(write{})), row, stored);
        if (step % 1'000 == 999) {
            at.grid.administer(admin::flush{{table_name::parse(table)}});
            for (const auto& written :
                 at.grid.execute(table_name::parse(table), std::exchange(writes, {}))) {
                written.value();
            }
        }
    }
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(copying, two_nodes)

BOOST_AUTO_TEST_CASE(a_table_goes_in_and_back_out_with_its_schema_splits_versions_and_markers) {
    old.grid.administer(admin::create_namespace{"app", {{"owner", "ada"}}});
    old.create("app:t",
               {{"few", {{"VERSIONS", "3"}, {"COMPRESSION", "LZ4"}}},
                {"kept", {{"VERSIONS", "20"}, {"KEEP_DELETED_CELLS", "TRUE"}}}},
               {"\x11\0"s, "\x99"});
    write_history(old, "app:t", {"few", "kept"}, 1);

    expect(run_troupe(forward()), 0, "Created table 'app:t' with 3 regions.");
    expect(run_troupe(command(fresh.node.address(), old.by_registry(), {"app:t=out:back"})), 0,
           "Verified 'app:t' as 'out:back': ");

    BOOST_TEST(old.cells("app:t").size() > 100);
    BOOST_TEST(fresh.cells("app:t") == old.cells("app:t"));
    BOOST_TEST(old.cells("out:back", {.raw = true}) == old.cells("app:t", {.raw = true}));
    const table_entry_ptr back = old.entry("out:back");
    BOOST_TEST(back->regions.at(1).range.start == "\x11\0"s);
    BOOST_TEST(back->schema->families.at(0).attributes.at("COMPRESSION") == "LZ4");
    BOOST_TEST(fresh.grid.administer(admin::read_catalog{})->namespaces.at("app").at("owner") ==
               "ada");
    BOOST_TEST(!std::filesystem::exists(checkpoint));
}

BOOST_AUTO_TEST_CASE(what_the_order_of_writes_hides_does_not_come_back) {
    old.create("t", {{"one"}, {"ordered", {{"VERSIONS", "2"}, {"NEW_VERSION_BEHAVIOR", "true"}}}});
    write_history(old, "t", {"one", "ordered"}, 2);
    old.store("t", "x", {"one", "q", "overwritten", stamp{1}});
    old.grid.administer(admin::flush{{table_name::parse("t")}});
    old.store("t", "x", {"one", "q", "deleted", stamp{2}});
    old.store("t", "x", {"one", "q", "", stamp{2}, cell_type::delete_version});

    expect(run_troupe(command(old.node.address(), fresh.by_registry(), {})), 0, "Verified 't'");
    BOOST_TEST(fresh.cells("t") == old.cells("t"));
    BOOST_TEST(fresh.grid.table("t").get("x").empty());
}

BOOST_AUTO_TEST_CASE(a_row_larger_than_a_request_goes_in_pieces_under_its_markers) {
    fresh.node.stop(SIGTERM);
    fresh.node.configure("max_request_size = \"4M\"\nmax_cell_size = \"1M\"");
    fresh.node.start();
    old.create("t", {{"f", {{"VERSIONS", "2"}}}});
    const std::string value(100'000, 'v');
    for (int column = 0; column < 100; ++column) {
        old.store("t", "wide", {"f", std::to_string(column), value, stamp{4 + (column % 2 * 2)}});
    }
    old.store("t", "wide", {"f", "", "", stamp{5}, cell_type::delete_family});
    const command_result ran = run_troupe(forward());
    expect(ran, 0, "Copied 't': 1 row (101 cells).");
    expect(ran, 0, "Verified 't': 1 row (50 cells)");
}

BOOST_AUTO_TEST_CASE(a_killed_copy_goes_on_with_what_is_left) {
    fill_plainly();
    const auto copy = start_stalled_copy();
    BOOST_REQUIRE(eventually([&] { return checkpoint_text().ends_with("\tb\tc\nend\n"); }));
    copy->signal(SIGKILL);
    copy->wait();
    end_stall();
    expect(run_troupe(forward({"--since", "1"})), 1, "is not the checkpoint of this copy");
    const command_result ran = run_troupe(forward());
    expect(ran, 0, "Copied 't': 10 rows");
    expect(ran, 0, "Verified 't': 30 rows");
}

BOOST_AUTO_TEST_CASE(a_copy_outlasts_a_split_and_a_restart_of_its_source) {
    fill_plainly();
    const auto copy = start_stalled_copy({"--parallel", "1"});
    old.grid.administer(
        admin::split{{table_name::parse("t"), old.entry("t")->regions[2].id}, "c25"});
    old.node.stop(SIGKILL);
    old.node.start();
    end_stall();
    expect(copy->wait(), 0, "Verified 't': 30 rows");
}

BOOST_AUTO_TEST_CASE(verifying_names_the_rows_that_differ_and_leaves_out_later_writes) {
    fill_plainly();
    expect(run_troupe(forward({"--no-verify"})), 0, "Copied 't': 30 rows");
    fresh.store("t", "a1", {"f", "q", "w", stamp{10}});
    fresh.store("t", "b99", {"f", "q", "v", stamp{20}});
    old.store("t", "c20", {"f", "", "", stamp{30}, cell_type::delete_family});
    old.store("t", "c99", {"f", "q", "v", stamp{30}});

    expect(run_troupe(forward({"--verify-only"})), 2,
           "  row 'a1' differs, with 1 cells in the source and 1 in the target\n"
           "  row 'b99' is only in the target\n  row 'c20' is only in the target\n"
           "  row 'c99' is only in the source\n");
    expect(run_troupe(forward({"--verify-only", "--until", "20"})), 2, "DIFFERENT 't': 1 row.");
    expect(run_troupe(forward({"--verify-only", "--since", "11", "--until", "20"})), 0,
           "Left out 2 rows");
}

BOOST_AUTO_TEST_CASE(a_later_copy_brings_the_changes_since_the_first) {
    fill_plainly();
    old.store("t", "a0", {"f", "", "", stamp{20}, cell_type::delete_family});
    old.store("t", "d", {"f", "q", "v", stamp{20}});
    expect(run_troupe(forward({"--until", "20"})), 0, "Copied 't': 30 rows");
    expect(run_troupe(forward({"--since", "20"})), 1, "give --merge");
    expect(run_troupe(forward({"--since", "20", "--merge"})), 0, "Copied 't': 2 rows");
    BOOST_TEST(fresh.cells("t") == old.cells("t"));
}

BOOST_AUTO_TEST_CASE(cells_that_are_about_to_expire_are_copied_and_not_compared) {
    old.create("t", {{"f", {{"TTL", "3600"}}}});
    old.store("t", "a", {"f", "q", "v", wall_clock()});
    old.store("t", "b", {"f", "q", "v", stamp{raw(wall_clock()) - 3'590'000}});
    const command_result ran = run_troupe(forward());
    expect(ran, 0, "Copied 't': 2 rows");
    expect(ran, 0, "Verified 't': 1 row ");
}

BOOST_AUTO_TEST_CASE(a_read_only_source_gives_a_target_that_takes_writes) {
    fill_plainly();
    table_schema frozen = *old.entry("t")->schema;
    frozen.attributes = {{"READONLY", "true"}, {"note", "x"}};
    old.grid.administer(admin::alter_table{frozen});
    expect(run_troupe(forward({"--schema-only", "--drop-attribute", "note"})), 0,
           "without READONLY");
    BOOST_TEST(fresh.cells("t").empty());
    BOOST_TEST(!fresh.entry("t")->schema->attributes.contains("note"));
    expect(run_troupe(forward()), 0, "Verified 't': 30 rows");
}

BOOST_AUTO_TEST_CASE(what_cannot_work_is_refused_before_anything_is_created) {
    fill_plainly();
    old.create("u", {{"f", {{"VERSIONS", "2"}}}});
    fresh.create("u", {{"f"}});
    expect(run_troupe(forward()), 1, "differs in the target in VERSIONS");
    expect(run_troupe(forward({"t", "none"})), 1, "'none' does not exist");
    expect(run_troupe(forward({"t", "u=t"})), 1, "both 't' and 'u'");
    expect(run_troupe(forward({"t", "--since", "5", "--until", "5"})), 1, "--since comes first");
    expect(run_troupe(command(old.by_registry(), old.node.address(), {"t"})), 1, "one cluster");
    expect(run_troupe(command("hbase://a", fresh.node.address(), {})), 1, "hbase+zk://");
    expect(run_troupe(command(fmt::format("hbase+zk://127.0.0.1:{}/other", old.node.port(2181)),
                              fresh.node.address(), {})),
           1, "zookeeper.znode.parent");
    old.grid.administer(admin::disable_table{table_name::parse("u")});
    expect(run_troupe(forward()), 1, "'u' is disabled");
    BOOST_TEST(fresh.grid.administer(admin::read_catalog{})->tables.size() == 1);

    std::ofstream(checkpoint) << "my notes\n";
    expect(run_troupe(forward({"t"})), 1, "is not the checkpoint of this copy");
    BOOST_TEST(checkpoint_text() == "my notes\n");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe
