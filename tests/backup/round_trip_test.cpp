// Backups through any store. tests/stores/run repeats this suite on the real ones.
#include <atomic>
#include <csignal>

#include <fmt/core.h>

#include "tests/backup/commands.hpp"
#include "tests/support/cluster.hpp"
#include "tests/support/crew.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/resealed_segment.hpp"

using namespace troupe;

namespace {

/// Writes numbered rows one after the other, each to two families, in one region.
class steady_writer {
public:
    steady_writer(client& node, const std::string& table, std::string prefix)
        : prefix_(std::move(prefix)) {
        writers_.add("writer", std::chrono::milliseconds(1), [this, rows = node.table(table)] {
            rows.put(key(written_), {{"one:v", key(written_)}, {"many:v", key(written_)}});
            ++written_;
        });
        BOOST_TEST_REQUIRE(writers_.await_steps(20) == "");
        before_backup_ = written_;
    }

    /// The copy must hold the rows up to some moment since this object was made, and no others.
    void check_against(client& node, const std::string& copy) {
        writers_.stop();
        BOOST_TEST(writers_.take_failures().empty());
        std::size_t count = 0;
        scanner rows = node.table(copy).scan({.start = prefix_, .stop = prefix_end(prefix_)});
        for (; const auto row = rows.next(); ++count) {
            BOOST_TEST_REQUIRE(row->key == key(count));
            BOOST_TEST_REQUIRE(row->cells.find("one", "v").value().value == row->key);
            BOOST_TEST_REQUIRE(row->cells.find("many", "v").value().value == row->key);
        }
        BOOST_TEST(count >= before_backup_);
        BOOST_TEST(count <= written_);
    }

private:
    std::string key(std::size_t number) const {
        return fmt::format("{}{:08}", prefix_, number);
    }

    std::string prefix_;
    std::atomic<std::size_t> written_ = 0;
    std::size_t before_backup_ = 0;
    crew writers_;
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(round_trips, backup_fixture)

BOOST_AUTO_TEST_CASE(a_backup_under_load_restores_from_one_node_into_three_and_back) {
    const table_name orders = table_name::parse("shop:orders");
    node.administer(admin::create_namespace{"shop", {{"owner", "sales"}}});
    node.administer(admin::create_namespace{"empty"});
    create_varied_table(node, orders);
    write_history(node, orders, 1, true);
    cluster three;
    client grid({.address = three.node(0).address()});
    {
        steady_writer load(node, "shop:orders", "b");
        succeed("backup", single);
        succeed("restore", three.node(1));
        load.check_against(grid, "shop:orders");
    }
    BOOST_TEST(dump(node, "shop:orders", "a").size() > 200);
    CHECK_SAME(dump(grid, "shop:orders", "a"), dump(node, "shop:orders", "a"));
    BOOST_TEST(outline(grid, "shop:orders") == outline(node, "shop:orders"));
    const catalog_ptr restored = three.await_settled().catalog;
    BOOST_TEST((restored->namespaces == contents()->namespaces));
    BOOST_TEST(restored->tables.size() == 1);
    BOOST_TEST(restored->snapshots.empty());
    BOOST_TEST(restored->table(orders)->regions.at(0).replicas.size() == 3);
    BOOST_TEST(grid.administer(admin::check{}).faults.empty());

    write_history(grid, orders, 2, true);
    {
        steady_writer load(grid, "shop:orders", "x");
        succeed("backup", three.node(2));
        succeed("restore", single, {"shop:orders=back"});
        load.check_against(node, "back");
    }
    CHECK_SAME(dump(node, "back", "x"), dump(grid, "shop:orders", "x"));
    BOOST_TEST(outline(node, "back") == outline(grid, "shop:orders"));
    BOOST_TEST(contents()->snapshots.empty());
    BOOST_TEST(upkeep("verify").status == 0);
}

BOOST_AUTO_TEST_CASE(a_damaged_or_missing_object_is_refused_by_name) {
    create_plain_table(node, "t");
    succeed("backup", single);
    const std::string segment = names("segments").at(7);
    const std::string record = names("backups").at(0);
    const auto check_refused = [&](const std::string& name) {
        const command_result restore = run("restore", single, {"t=copy"});
        BOOST_TEST(restore.status == 1);
        BOOST_TEST(mentions(restore, objects->url_of(name) + " is damaged"), restore.output);
        BOOST_TEST(contents()->tables.size() == 1);
        const command_result verify = upkeep("verify");
        BOOST_TEST(verify.status == 2);
        BOOST_TEST(mentions(verify, objects->url_of(name) + " is damaged"), verify.output);
    };
    for (const auto& [name, where] : {std::pair(segment, 0.5), {segment, 1.0}, {record, 0.5}}) {
        flip_a_bit(name, where);
        check_refused(name);
        flip_a_bit(name, where);
    }
    objects->remove(segment);
    check_refused(segment);
}

BOOST_AUTO_TEST_CASE(a_malformed_block_whose_checksums_hold_is_refused_by_name) {
    create_plain_table(node, "t");
    succeed("backup", single);
    backup_record record = archive.open({});
    segment_identity& identity = record.tables.at(0).regions.at(0).contents.segments.at(0).identity;
    std::string bytes = fetch(record.object_of(identity));
    bytes.replace(0, 64, 64, '\xfe');
    bytes = resealed_segment(bytes);
    identity = {fingerprint_of(memory_file(bytes)), bytes.size()};
    record.senders[identity] = record.id;
    put(record.object_of(identity), bytes);
    put(names("backups").at(0), record.encode());

    const std::string complaint = objects->url_of(record.object_of(identity)) +
                                  " is damaged: the block at byte 0 is malformed";
    const command_result restore = run("restore", single, {"t=copy"});
    BOOST_TEST(restore.status == 1);
    BOOST_TEST(mentions(restore, complaint), restore.output);
    BOOST_TEST(contents()->tables.size() == 1);
    const command_result verify = upkeep("verify");
    BOOST_TEST(verify.status == 2);
    BOOST_TEST(mentions(verify, complaint), verify.output);
}

BOOST_AUTO_TEST_CASE(a_killed_backup_is_not_complete_and_the_next_goes_on_from_it) {
    create_plain_table(node, "t");
    process killed(command("backup", single, slowly));
    BOOST_TEST_REQUIRE(eventually([&] { return names("segments").size() >= 2; }));
    killed.signal(SIGKILL);
    killed.wait();
    BOOST_TEST(!mentions(upkeep("list"), "complete"));
    BOOST_TEST(mentions(run("restore", single, {"t=copy"}), "has no complete backup"));
    BOOST_TEST(contents()->snapshots.begin()->second.time_to_live.count() == 24 * 3600);

    // As when its pulse has grown old.
    objects->remove(names("pulses").at(0));
    BOOST_TEST(mentions(upkeep("list"), "interrupted"));
    succeed("backup", single);
    BOOST_TEST(contents()->snapshots.empty());
    const backup_record record = archive.open({});
    BOOST_TEST(record.own_bytes() < record.total_bytes());

    BOOST_TEST(upkeep("remove").status == 0);
    BOOST_TEST(names("").size() == 21);
    succeed("restore", single, {"t=copy"});
    CHECK_SAME(dump(node, "copy"), dump(node, "t"));
}

BOOST_AUTO_TEST_SUITE_END()
