// The change feed of regions on one node.
#include <algorithm>
#include <map>
#include <random>
#include <set>

#include <boost/test/unit_test.hpp>

#include "tests/region/shorthand.hpp"
#include "tests/support/mutator.hpp"

namespace troupe {

namespace {

using namespace std::chrono_literals;
using texts = std::vector<std::string>;

std::shared_ptr<const table_schema> fed_schema(attribute_map of_table = {}) {
    return make_schema({{"f", {{"REPLICATION_SCOPE", "1"}}}, {"g"}}, std::move(of_table));
}

template <class Task>
fake_node::answer<task_reply> begin(fake_node& node, std::string_view row, Task task) {
    return node.send<task_reply>(row, task_request{.task = make_task(std::move(task))});
}

template <class Task>
typename Task::reply perform(fake_node& node, std::string_view row, Task task) {
    return std::get<typename Task::reply>(node.await(begin(node, row, std::move(task)))->given);
}

/// Notes for each row the values written, with `-` for a delete marker.
struct follower {
    /// Returns whether the region had no more.
    bool read_page(std::string_view row, std::uint64_t bytes = 1 << 20) {
        tasks::read_changes asked = next_read(position, node.store_holding(row).descriptor.range);
        asked.waits = false;
        asked.max_bytes = bytes;
        asked.since = since;
        const change_page page = perform(node, row, asked);
        for (const change& each : unpack_changes(page.changes)) {
            missed += each.kind == change_kind::missed ? 1 : 0;
            for (const cell& made : each.cells) {
                seen[std::string(each.row)].emplace_back(made.type == cell_type::put ? made.value
                                                                                     : "-");
            }
        }
        position.set(page.reached);
        return page.caught_up;
    }

    void catch_up() {
        for (std::string row;;) {
            while (!read_page(row)) {
            }
            row = node.store_holding(row).descriptor.range.end;
            if (row.empty()) {
                return;
            }
        }
    }

    fake_node& node;
    stamp since{};
    feed_position position{};
    std::map<std::string, texts> seen{};
    int missed = 0;
};

void put(fake_node& node, const std::string& row, std::string_view value) {
    node.execute(make_put(row, {{"f:q", value}}));
}

void trim(fake_node& node) {
    node.tick();
    node.settle();
}

} // namespace

BOOST_AUTO_TEST_SUITE(feed)

BOOST_AUTO_TEST_CASE(only_families_with_a_scope_are_fed_and_with_their_results) {
    fake_node node(fed_schema());
    node.execute(make_put("r", {{"f:q", "a"}, {"g:q", "hidden"}}));
    node.execute(make_put("s", {{"g:q", "hidden"}}));
    node.execute(make_append("r", "f:q", "b"));
    node.execute(make_delete("r"));
    follower reader{node};
    reader.catch_up();
    BOOST_TEST(reader.seen.size() == 1U);
    BOOST_TEST(reader.seen["r"] == (texts{"a", "ab", "-"}));
}

BOOST_AUTO_TEST_CASE(a_table_with_no_feed_keeps_nothing) {
    fake_node node(one_family());
    fill(node, 10);
    BOOST_TEST(node.store_holding("").feed.chunks().empty());
    node.flush();
    BOOST_TEST(node.store_holding("").feed.files.empty());
}

BOOST_AUTO_TEST_CASE(a_change_is_shown_only_once_it_is_durable_and_wakes_a_waiting_read) {
    fake_node node(fed_schema());
    node.log_syncs = false;
    write hasty = make_put("r", {{"f:q", "a"}});
    hasty.durability = durability::async_wal;
    node.execute(hasty);
    const auto waiting = begin(node, "r", tasks::read_changes{.waits = true});
    node.settle();
    BOOST_TEST(!waiting->has_value());
    node.log_syncs = true;
    const std::string page = std::get<change_page>(node.await(waiting)->given).changes;
    BOOST_TEST(unpack_changes(page).size() == 1U);
}

BOOST_AUTO_TEST_CASE(each_change_comes_once_and_in_order_through_splits_merges_and_restarts) {
    for (unsigned seed = 1; seed <= 20; ++seed) {
        std::mt19937 random(seed);
        const auto any_row = [&] { return std::string(1, static_cast<char>('a' + random() % 8)); };
        fake_node node(fed_schema());
        follower reader{node};
        std::map<std::string, texts> written;
        for (int step = 0; step < 400; ++step) {
            const unsigned choice = random() % 100;
            if (choice < 70) {
                const std::string row = std::min(any_row(), any_row());
                put(node, row, written[row].emplace_back(std::to_string(step)));
            } else if (choice < 90) {
                reader.read_page(any_row(), random() % 100);
            } else if (choice < 93) {
                node.flush();
            } else if (choice < 95) {
                node.restart();
            } else {
                const std::set<std::string> keys{any_row(), any_row(), any_row()};
                node.divide({std::next(keys.begin(), random() % (keys.size() + 1)), keys.end()});
            }
        }
        reader.catch_up();
        BOOST_TEST((reader.seen == written && reader.missed == 0), "seed " << seed);

        node.divide({});
        put(node, "a", written["a"].emplace_back("last"));
        reader.catch_up();
        BOOST_TEST(reader.position.within({}).size() == 1U);
        follower latecomer{node};
        latecomer.catch_up();
        BOOST_TEST((latecomer.seen == written), "seed " << seed);
    }
}

BOOST_AUTO_TEST_CASE(old_changes_are_dropped_and_only_a_reader_that_lacked_them_is_told) {
    fake_node node(fed_schema({{"FEED_TTL", "60"}}));
    follower keen{node};
    put(node, "r", "old");
    node.flush();
    keen.catch_up();
    node.pass_time(61s);
    const stamp later = node.now();
    put(node, "r", "new");
    node.flush();
    trim(node);
    node.restart();
    node.divide({"m"});

    keen.catch_up();
    BOOST_TEST((keen.missed == 0 && keen.seen["r"] == texts{"old", "new"}));
    follower dead{node};
    dead.catch_up();
    BOOST_TEST((dead.missed > 0 && dead.seen["r"] == texts{"new"}));
    follower newcomer{node, later};
    newcomer.catch_up();
    BOOST_TEST((newcomer.missed == 0 && newcomer.seen["r"] == texts{"new"}));
}

BOOST_AUTO_TEST_CASE(the_files_stay_within_their_size_and_give_way_on_a_full_disk) {
    fake_node node(fed_schema({{"FEED_SIZE", "7MB"}}));
    std::mt19937_64 random(1);
    std::string noise;
    while (noise.size() < (3 << 20)) {
        append_fixed(noise, random());
    }
    const auto& files = node.store_holding("").feed.files;
    for (int round = 0; round < 4; ++round) {
        put(node, "r", noise);
        node.flush();
        trim(node);
    }
    BOOST_TEST(files.size() == 2U);
    node.store_holding("").resources.log_is_full = true;
    trim(node);
    BOOST_TEST(files.size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_load_into_a_region_that_has_just_opened_is_announced_with_its_time) {
    fake_node node(fed_schema());
    tasks::ingest load{.step = ingest_step::commit};
    load.rows.start_row("r");
    load.rows.add_cell({"f", "q", "v", stamp{1}});
    load.rows.finish_row(false);
    const stamp before = node.now();
    perform(node, "r", load);
    node.settle();
    trim(node);
    const change_page page = perform(node, "r", tasks::read_changes{.since = before});
    const std::vector<change> changes = unpack_changes(page.changes);
    BOOST_TEST((changes.size() == 1 && changes.front().kind == change_kind::loaded));
}

BOOST_AUTO_TEST_CASE(small_flushes_share_a_file) {
    fake_node node(fed_schema());
    for (int round = 0; round < 5; ++round) {
        put(node, "r", "v");
        node.flush();
    }
    BOOST_TEST(node.store_holding("").feed.files.size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_peers_marks_last_through_restarts_splits_and_merges) {
    fake_node node(fed_schema());
    const stamp peer{7};
    fill(node, 5);
    perform(node, "", tasks::mark_changes{peer, {{{}, sequence{3}}}});
    node.settle();
    node.restart();
    node.divide({"m"});
    perform(node, "m", tasks::mark_changes{peer, {{{"m", ""}, sequence{5}}}});
    node.settle();
    node.divide({});
    const std::vector<feed_place> wanted{{{"", "m"}, sequence{3}}, {{"m", ""}, sequence{5}}};
    BOOST_TEST((perform(node, "", tasks::mark_changes{peer}) == wanted));
    BOOST_TEST(perform(node, "", tasks::mark_changes{stamp{8}}).empty());
}

BOOST_AUTO_TEST_CASE(a_place_outside_the_region_or_its_history_is_refused) {
    fake_node node(fed_schema());
    node.divide({"m"});
    BOOST_CHECK_THROW(perform(node, "", tasks::read_changes{}), error);
    BOOST_CHECK_THROW(perform(node, "", tasks::read_changes{{{"", "m"}, sequence{9}}}), error);
    BOOST_CHECK_THROW(perform(node, "", tasks::mark_changes{{}, {{{"", "m"}, sequence{9}}}}),
                      error);
}

BOOST_AUTO_TEST_CASE(damaged_pages_and_positions_are_refused_or_read_within_their_bytes) {
    fake_node node(fed_schema());
    fill(node, 3);
    const std::string page = perform(node, "", tasks::read_changes{}).changes;
    feed_position position;
    position.set({{"b", "m"}, sequence{300}});
    std::string packed;
    position.append_to(packed);
    mutator damage(1);
    int refused = 0;
    for (int round = 0; round < 2000; ++round) {
        const std::string bad_page = damage(page);
        const std::string bad_position = damage(packed);
        checked_reader in(bad_position);
        refused += attempt([&] { return unpack_changes(bad_page); }).ok() ? 0 : 1;
        refused += attempt([&] { return feed_position::read(in); }).ok() ? 0 : 1;
    }
    BOOST_TEST(refused > 1000);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe
