#include <boost/test/unit_test.hpp>

#include "tests/coordinator/fake_cluster.hpp"

using namespace troupe;
using namespace std::chrono_literals;
using enum error_code;

namespace {

constexpr const char* stock = "org.apache.hadoop.hbase.regionserver.";

attribute_map policy(const std::string& name, attribute_map more = {}) {
    more["SPLIT_POLICY"] = stock + name;
    return more;
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(tables, fake_cluster)

BOOST_AUTO_TEST_CASE(a_table_is_created_with_sorted_regions_and_outlasts_a_restart) {
    create("t", {"m", "c"});
    const std::string cluster = host.published->cluster_id;
    restart();
    BOOST_TEST(splits("t") == "c m");
    BOOST_TEST(host.published->cluster_id == cluster);
    BOOST_TEST(is_tidy());
}

BOOST_AUTO_TEST_CASE(requests_are_refused_as_hbase_refuses_them) {
    create("t");
    BOOST_TEST(refuses(admin::create_table{schema_of("t")}, table_exists));
    BOOST_TEST(refuses(admin::create_table{schema_of("hbase:meta")}, table_exists));
    BOOST_TEST(refuses(admin::create_table{schema_of("nowhere:t")}, namespace_not_found));
    BOOST_TEST(refuses(admin::create_table{schema_of("u"), {"a", "a"}}, invalid_argument));
    BOOST_TEST(refuses(admin::create_table{schema_of("u"), {""}}, invalid_argument));
    BOOST_TEST(refuses(admin::create_table{schema_of("u"), {std::string(40'000, 'k')}}, too_large));
    BOOST_TEST(refuses(admin::locate_table{named("u")}, table_not_found));
    BOOST_TEST(refuses(admin::disable_table{named("u")}, table_not_found));
    BOOST_TEST(refuses(admin::disable_table{named("hbase:meta")}, constraint_violated));
    BOOST_TEST(refuses(admin::enable_table{named("t")}, table_not_disabled));
    BOOST_TEST(refuses(admin::drop_table{named("t")}, table_not_disabled));
    BOOST_TEST(refuses(admin::truncate_table{named("t")}, table_not_disabled));
    BOOST_TEST(refuses(admin::add_family{named("t"), {"f"}}, invalid_family_change));
    BOOST_TEST(refuses(admin::alter_family{named("t"), {"g"}}, invalid_family_change));
    BOOST_TEST(refuses(admin::drop_family{named("t"), "f"}, invalid_family_change));
    BOOST_TEST(refuses(admin::compact{{named("t")}, true, "g"}, family_not_found));
    BOOST_TEST(refuses(admin::move_region{region_id{999}}, region_not_found));
    run(admin::disable_table{named("t")});
    BOOST_TEST(refuses(admin::disable_table{named("t")}, table_disabled));
    BOOST_TEST(refuses(admin::flush{{named("t")}}, table_disabled));
    BOOST_TEST(refuses(admin::split{{named("t")}}, table_disabled));
    BOOST_TEST(refuses(admin::assign_region{region("t", 0)}, table_disabled));
}

BOOST_AUTO_TEST_CASE(a_family_keeps_its_id_until_dropped_and_never_gets_it_back) {
    create("t");
    run(admin::add_family{named("t"), {"g"}});
    const family_id first = entry("t").schema->find_family("g")->id;
    run(admin::alter_family{named("t"), {"g", {{"VERSIONS", "4"}}}});
    BOOST_TEST(raw(entry("t").schema->find_family("g")->id) == raw(first));
    BOOST_TEST(entry("t").schema->find_family("g")->settings.max_versions == 4);
    BOOST_TEST(is_tidy());

    run(admin::alter_table{schema_of("t")});
    restart();
    run(admin::add_family{named("t"), {.name = "g", .id = first}});
    BOOST_TEST(raw(entry("t").schema->find_family("g")->id) > raw(first));
}

BOOST_AUTO_TEST_CASE(truncating_empties_the_table_under_new_region_names) {
    create("t", {"m"});
    fill("t", "az");
    const stamp created = entry("t").regions[0].created;
    run(admin::disable_table{named("t")});
    run(admin::truncate_table{named("t"), true});
    BOOST_TEST(letters("t") == "");
    BOOST_TEST(splits("t") == "m");
    BOOST_TEST(raw(entry("t").regions[0].created) > raw(created));

    fill("t", "az");
    run(admin::truncate_region{region("t", 0)});
    BOOST_TEST(letters("t") == "z");
    run(admin::disable_table{named("t")});
    run(admin::truncate_table{named("t")});
    BOOST_TEST(splits("t") == "");
    BOOST_TEST(is_tidy());
}

BOOST_AUTO_TEST_CASE(a_region_is_unassigned_assigned_and_moved_in_rising_epochs) {
    create("t");
    const region_id only = region("t", 0);
    run(admin::unassign_region{only});
    restart();
    BOOST_TEST(!put("t", "a"));
    BOOST_TEST(refuses(admin::move_region{only}, constraint_violated));
    run(admin::assign_region{only});
    BOOST_TEST(refuses(admin::assign_region{only}, constraint_violated));
    run(admin::move_region{only});
    BOOST_TEST(raw(entry("t").regions[0].epoch) == 3);
}

BOOST_AUTO_TEST_CASE(namespaces_keep_their_rules_and_quotas) {
    BOOST_TEST(refuses(admin::create_namespace{"default"}, namespace_exists));
    BOOST_TEST(refuses(admin::create_namespace{"no-dashes"}, invalid_argument));
    BOOST_TEST(refuses(admin::drop_namespace{"hbase"}, constraint_violated));
    BOOST_TEST(refuses(admin::alter_namespace{"n"}, namespace_not_found));
    BOOST_TEST(refuses(admin::create_namespace{"n", {{"hbase.namespace.quota.maxtables", "x"}}},
                       constraint_violated));
    run(admin::create_namespace{
        "n",
        {{"hbase.namespace.quota.maxtables", "1"}, {"hbase.namespace.quota.maxregions", "2"}}});
    create("n:t", {"m"});
    BOOST_TEST(refuses(admin::create_table{schema_of("n:u")}, constraint_violated));
    BOOST_TEST(refuses(admin::split{{named("n:t")}, "c"}, constraint_violated));
    BOOST_TEST(refuses(admin::drop_namespace{"n"}, constraint_violated));
    run(admin::alter_namespace{"n"});
    create("n:u");
    BOOST_TEST(host.published->tables.size() == 2);
}

BOOST_AUTO_TEST_CASE(a_table_of_5000_regions_takes_one_write_a_change) {
    create("t", keys_for(5000));
    run(admin::disable_table{named("t")});
    run(admin::drop_table{named("t")});
    BOOST_TEST(std::ranges::count(host.time.history, "write") == 3);
    BOOST_TEST(is_tidy());
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(splits_and_merges, fake_cluster)

BOOST_AUTO_TEST_CASE(a_split_takes_its_steps_in_the_safe_order) {
    create("t");
    fill("t", "abcd");
    host.time.history.clear();
    run(admin::split{{named("t")}});
    std::erase(host.time.history, "publish");
    const std::vector<std::string> expected{"flush", "ask", "flush", "hold", "derive", "write"};
    BOOST_TEST(host.time.history == expected, boost::test_tools::per_element());
    BOOST_TEST(splits("t") == "c");
    BOOST_TEST(letters("t") == "abcd");
}

BOOST_AUTO_TEST_CASE(a_split_that_cannot_be_made_is_refused) {
    create("t", {"m"});
    run(admin::split{{named("t")}});
    BOOST_TEST(splits("t") == "m");
    BOOST_TEST(refuses(admin::split{{named("t")}, "m"}, invalid_split));
    BOOST_TEST(refuses(admin::split{{named("t"), region("t", 0)}, "x"}, invalid_split));
    create("off", {}, {{"SPLIT_ENABLED", "false"}});
    BOOST_TEST(refuses(admin::split{{named("off")}, "x"}, invalid_split));
    create("never", {}, policy("DisabledRegionSplitPolicy"));
    BOOST_TEST(refuses(admin::split{{named("never")}, "x"}, invalid_split));
}

BOOST_AUTO_TEST_CASE(a_region_splits_by_itself_past_its_limit_once_the_switch_allows) {
    create("t");
    create("small", {}, {{"MAX_FILESIZE", "2MB"}});
    fill("t", "abcd");
    fill("small", "abcd");
    report({region("t", 0), max_region_size});
    report({region("small", 0), 3 << 20});
    settle();
    BOOST_TEST(splits("t") == "");
    BOOST_TEST(splits("small") == "c");

    BOOST_TEST(std::get<bool>(run(admin::set_switch{cluster_switch::split, false})));
    report({region("t", 0), max_region_size + 1});
    BOOST_TEST(refuses(admin::split{{named("t")}}, invalid_split));
    BOOST_TEST(!std::get<bool>(run(admin::set_switch{cluster_switch::split, true})));
    pass(100ms);
    BOOST_TEST(splits("t") == "c");
    BOOST_TEST(is_tidy());
}

BOOST_AUTO_TEST_CASE(prefix_policies_keep_a_prefix_in_one_region) {
    create(
        "fixed", {},
        policy("KeyPrefixRegionSplitPolicy", {{"KeyPrefixRegionSplitPolicy.prefix_length", "2"}}));
    create("cut", {},
           policy("DelimitedKeyPrefixRegionSplitPolicy",
                  {{"DelimitedKeyPrefixRegionSplitPolicy.delimiter", "_"}}));
    for (const char* table : {"fixed", "cut"}) {
        for (const char* row : {"ann_1", "bob_1", "bob_2", "bob_3"}) {
            put(table, row);
        }
        run(admin::split{{named(table)}});
        run(admin::split{{named(table)}});
    }
    BOOST_TEST(splits("fixed") == "bo");
    BOOST_TEST(splits("cut") == "bob");
}

BOOST_AUTO_TEST_CASE(adjacent_regions_merge_in_any_order_and_others_are_refused) {
    create("t", {"c", "m", "x"});
    create("u");
    fill("t", "adnz");
    BOOST_TEST(refuses(admin::merge{{region("t", 0)}}, invalid_merge));
    BOOST_TEST(refuses(admin::merge{{region("t", 0), region("t", 0)}}, invalid_merge));
    BOOST_TEST(refuses(admin::merge{{region("t", 0), region("t", 2)}}, invalid_merge));
    BOOST_TEST(refuses(admin::merge{{region("t", 0), region("u", 0)}}, invalid_merge));
    run(admin::merge{{region("t", 3), region("t", 1), region("t", 2)}});
    BOOST_TEST(splits("t") == "c");
    BOOST_TEST(letters("t") == "adnz");
    run(admin::set_switch{cluster_switch::merge, false});
    BOOST_TEST(refuses(admin::merge{{region("t", 0), region("t", 1)}}, invalid_merge));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(snapshots, fake_cluster)

BOOST_AUTO_TEST_CASE(a_snapshot_is_cloned_and_restored_as_it_was) {
    create("t", {"m"});
    fill("t", "az");
    run(admin::take_snapshot{"s", named("t")});
    fill("t", "b");
    run(admin::clone_snapshot{"s", named("copy")});
    fill("copy", "c");
    BOOST_TEST(refuses(admin::take_snapshot{"s", named("t")}, snapshot_exists));
    BOOST_TEST(refuses(admin::take_snapshot{"s 2", named("t")}, invalid_argument));
    BOOST_TEST(refuses(admin::clone_snapshot{"s", named("copy")}, table_exists));
    BOOST_TEST(refuses(admin::clone_snapshot{"x", named("other")}, snapshot_not_found));
    BOOST_TEST(refuses(admin::restore_snapshot{"s"}, table_not_disabled));

    run(admin::disable_table{named("t")});
    run(admin::restore_snapshot{"s"});
    run(admin::drop_snapshot{"s"});
    BOOST_TEST(!entry("t").enabled);
    BOOST_TEST(letters("t") == "az");
    BOOST_TEST(letters("copy") == "acz");
    BOOST_TEST(raw(entry("copy").schema->families[0].id) == raw(entry("t").schema->families[0].id));
    BOOST_TEST(is_tidy());
}

BOOST_AUTO_TEST_CASE(restoring_brings_back_a_dropped_table) {
    create("t");
    fill("t", "a");
    run(admin::disable_table{named("t")});
    run(admin::take_snapshot{"s", named("t")});
    run(admin::drop_table{named("t")});
    run(admin::restore_snapshot{"s"});
    BOOST_TEST(entry("t").enabled);
    BOOST_TEST(letters("t") == "a");
}

BOOST_AUTO_TEST_CASE(an_expired_snapshot_is_refused_and_then_dropped_if_the_switch_allows) {
    create("t");
    run(admin::take_snapshot{"s", named("t"), std::chrono::seconds(2)});
    run(admin::take_snapshot{"kept", named("t")});
    host.now = stamp{raw(host.now) + 2000};
    run(admin::clone_snapshot{"s", named("in_time")});
    host.now = successor(host.now);
    BOOST_TEST(refuses(admin::clone_snapshot{"s", named("late")}, snapshot_expired));

    run(admin::set_switch{cluster_switch::snapshot_cleanup, false});
    restart();
    BOOST_TEST(host.published->snapshots.size() == 2);
    run(admin::set_switch{cluster_switch::snapshot_cleanup, true});
    pass(30min);
    BOOST_TEST(host.published->snapshots.size() == 1);
    BOOST_TEST(is_tidy());
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(concurrency, fake_cluster)

BOOST_AUTO_TEST_CASE(a_long_compaction_holds_nothing_up_and_follows_a_split) {
    create("t", {"x"});
    host.time.stall("compact");
    const pending_reply compaction = send(admin::compact{{named("t"), region("t", 0)}, true});
    run(admin::split{{named("t")}, "m"});
    BOOST_TEST(!compaction->has_value());
    host.time.resume();
    await(compaction);
    std::ranges::sort(host.compacted);
    BOOST_TEST_REQUIRE(host.compacted.size() == 2);
    BOOST_TEST(raw(host.compacted[1].second) == raw(region("t", 1)));
}

BOOST_AUTO_TEST_CASE(a_table_in_transition_holds_up_its_own_requests_only) {
    create("t");
    host.time.stall("derive");
    const pending_reply split = send(admin::split{{named("t")}, "m"});
    const pending_reply disable = send(admin::disable_table{named("t")});
    run(admin::create_namespace{"meanwhile"});
    BOOST_TEST((splits("t").empty() && !disable->has_value()));
    BOOST_TEST(make_catalog_file(*files)->load()->changes.empty());

    host.time.resume();
    settle();
    BOOST_TEST((split->value().ok() && disable->value().ok() && splits("t") == "m"));
}

BOOST_AUTO_TEST_CASE(changes_that_wait_together_share_a_write) {
    for (int table = 0; table < 100; ++table) {
        send(admin::create_table{schema_of("t" + std::to_string(table))});
    }
    settle();
    BOOST_TEST(host.published->tables.size() == 100);
    BOOST_TEST(std::ranges::count(host.time.history, "write") == 2);
}

BOOST_AUTO_TEST_CASE(a_stop_waits_for_the_change_under_way_and_refuses_the_rest) {
    create("t");
    const pending_reply split = send(admin::split{{named("t")}, "m"});
    const pending_reply queued = send(admin::disable_table{named("t")});
    bool stopped = false;
    core->stop([&](const result<done>&) { stopped = true; });
    BOOST_TEST(!stopped);
    settle();
    BOOST_TEST((stopped && split->value().ok() && queued->value().error().code() == unavailable));
    BOOST_TEST(is_tidy());
}

BOOST_AUTO_TEST_SUITE_END()
