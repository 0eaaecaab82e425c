// The catalog's encoding, whole and as a difference.
#include <random>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "protocol/model/schema_codec.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

using namespace troupe;

namespace {

table_entry_ptr make_table(const std::string& name, std::size_t regions) {
    table_schema schema{.name = table_name::parse(name), .families = {{.name = "f"}}};
    resolve(schema);
    table_entry table{.schema = std::make_shared<table_schema>(schema)};
    const auto key = [&](std::size_t index) {
        return index % regions == 0 ? "" : fmt::format("{:08}", index);
    };
    for (std::size_t index = 0; index < regions; ++index) {
        table.regions.push_back({.id = region_id{index + 1},
                                 .range = {key(index), key(index + 1)},
                                 .chosen_start = index % 2 == 1,
                                 .replicas = {{node_id{1}}, {node_id{2}, false}},
                                 .revision = index});
    }
    return std::make_shared<table_entry>(std::move(table));
}

catalog some_catalog(std::size_t regions) {
    catalog contents{.cluster_id = "cluster",
                     .version = 7,
                     .namespaces = {{"default", {{"a", "b"}}}},
                     .snapshots = {{"s", {.name = "s", .table = make_table("one", 2)}}},
                     .id_limit = 99,
                     .changes = {{change_id{5}, {region_id{6}, region_id{7}}}},
                     .nodes = {{node_id{1}, {"a", 100, "east", stamp{3}, node_state::draining}}},
                     .coordinator = node_id{1},
                     .coordinator_epoch = epoch{4},
                     .coordinator_writes = 5};
    for (std::uint8_t which = 0; which <= raw(cluster_switch::snapshot_cleanup); ++which) {
        contents.switches[cluster_switch{which}] = which != 1;
    }
    for (const char* name : {"one", "two"}) {
        contents.tables[table_name::parse(name)] = make_table(name, regions);
    }
    return contents;
}

void check_equal(const catalog& left, const catalog& right) {
    BOOST_TEST((left.cluster_id == right.cluster_id && left.version == right.version &&
                left.namespaces == right.namespaces && left.switches == right.switches &&
                left.id_limit == right.id_limit && left.changes == right.changes &&
                left.nodes == right.nodes && left.coordinator == right.coordinator &&
                left.coordinator_epoch == right.coordinator_epoch &&
                left.coordinator_writes == right.coordinator_writes));
    BOOST_TEST_REQUIRE(left.tables.size() == right.tables.size());
    for (const auto& [name, table] : left.tables) {
        BOOST_TEST((table->regions == right.table(name)->regions));
        BOOST_TEST(table->enabled == right.table(name)->enabled);
    }
    BOOST_TEST_REQUIRE(left.snapshots.size() == right.snapshots.size());
    for (const auto& [name, snapshot] : left.snapshots) {
        BOOST_TEST((snapshot.table->regions == right.snapshots.at(name).table->regions));
    }
}

/// Splits, merges or fails over a region.
void change_region(std::vector<region_descriptor>& regions, std::mt19937& random) {
    const auto place = regions.begin() + (random() % regions.size());
    const std::string middle = place->range.start + '\0';
    if (random() % 3 == 0 && middle != place->range.end) {
        const region_descriptor upper{region_id{random()}, {middle, place->range.end}};
        place->range.end = middle;
        regions.insert(place + 1, upper);
    } else if (random() % 2 == 0 && place + 1 != regions.end()) {
        place->range.end = place[1].range.end;
        place->merged_from = {{place->range.start, stamp{1}}, {place[1].range.start, stamp{2}}};
        regions.erase(place + 1);
    } else {
        place->epoch = successor(place->epoch);
        place->replicas = {{node_id{random()}}};
    }
}

} // namespace

BOOST_AUTO_TEST_CASE(a_catalog_keeps_every_member) {
    check_equal(decode_catalog(encode(some_catalog(3))), some_catalog(3));
}

BOOST_AUTO_TEST_CASE(a_failover_in_a_large_table_is_small_and_shares_what_it_leaves_alone) {
    const catalog before = some_catalog(5000);
    const table_name one = table_name::parse("one");
    const table_name two = table_name::parse("two");
    auto changed = std::make_shared<table_entry>(*before.table(one));
    changed->regions[2500].epoch = epoch{2};
    catalog after = before;
    after.tables[one] = changed;

    const std::string difference = encode_difference(before, after);
    BOOST_TEST(difference.size() < 600);
    const catalog applied = apply_difference(before, difference);
    check_equal(applied, after);
    BOOST_TEST(applied.table(two) == before.table(two));
    BOOST_TEST(applied.table(one)->schema == before.table(one)->schema);
    BOOST_TEST(applied.snapshots.at("s").table == before.snapshots.at("s").table);
}

BOOST_AUTO_TEST_CASE(differences_follow_random_changes) {
    std::mt19937 random(1);
    catalog truth = some_catalog(20);
    catalog follower = truth;
    for (int round = 0; round < 300; ++round) {
        catalog next = truth;
        ++next.version;
        auto table = std::make_shared<table_entry>(*next.tables.begin()->second);
        for (auto changes = random() % 4; changes > 0; --changes) {
            change_region(table->regions, random);
        }
        table->enabled = random() % 2 == 0;
        next.tables.begin()->second = table;
        next.nodes.erase(node_id{random() % 4});
        next.nodes[node_id{random() % 4}].started = stamp{round};
        next.changes.erase(change_id{random() % 6});
        if (next.tables.erase(table_name::parse("two")) == 0) {
            next.tables[table_name::parse("two")] = make_table("two", 2);
        }
        follower = apply_difference(follower, encode_difference(truth, next));
        truth = next;
        check_equal(follower, truth);
    }
}

BOOST_AUTO_TEST_CASE(a_difference_from_another_version_is_refused) {
    const std::string difference = encode_difference(some_catalog(1), some_catalog(2));
    BOOST_TEST(reports(failure_of([&] { apply_difference({}, difference); }),
                       error_code::invalid_argument, "another version"));
}

BOOST_AUTO_TEST_CASE(mutated_differences_are_applied_or_refused) {
    const catalog before = some_catalog(4);
    const std::string difference = encode_difference(before, some_catalog(7));
    mutator mutate(1);
    int refused = 0;
    constexpr int rounds = 5000;
    for (int round = 0; round < rounds; ++round) {
        std::string bytes = mutate(difference);
        bytes.resize(difference.size());
        refused += failure_of([&] { apply_difference(before, bytes); }) ? 1 : 0;
    }
    BOOST_TEST((refused > 100 && refused < rounds - 100));
}
