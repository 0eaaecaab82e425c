#include <string>
#include <utility>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "tests/region/shorthand.hpp"
#include "tests/support/failure.hpp"

namespace troupe {

namespace {

using keyed_cells = std::vector<std::pair<std::string, cell>>;

row_list rows_of(const keyed_cells& cells) {
    row_list rows;
    for (const auto& [row, each] : cells) {
        rows.start_row(row);
        rows.add_cell(each);
        rows.finish_row(false);
    }
    return rows;
}

std::pair<std::string, cell> dated(std::int64_t at, std::string_view value,
                                   cell_type type = cell_type::put, std::uint64_t rank = 0) {
    return {"r", {"f", "q", value, stamp{at}, type, cell::forever, sequence{rank}}};
}

fake_node::answer<task_reply> begin(fake_node& node, tasks::ingest piece) {
    return node.send<task_reply>("r", task_request{.task = make_task(std::move(piece))});
}

load_id send(fake_node& node, tasks::ingest piece) {
    return std::get<ingest_reply>(node.await(begin(node, std::move(piece)))->given).load;
}

void load(fake_node& node, const keyed_cells& cells) {
    BOOST_TEST(raw(send(node, {.rows = rows_of(cells), .step = ingest_step::commit})) != 0U);
}

std::size_t segments_of(fake_node& node) {
    return node.store_holding("r").gauges->segments;
}

std::shared_ptr<const table_schema> two_families() {
    return make_schema({{"f"}, {"g"}});
}

} // namespace

BOOST_AUTO_TEST_SUITE(ingest)

BOOST_AUTO_TEST_CASE(a_load_shows_in_all_its_families_when_its_entry_commits) {
    fake_node node(two_families());
    const load_id id = send(node, {.rows = rows_of({dated(1, "a")})});
    node.log_syncs = false;
    const auto committed =
        begin(node, {id, 1, rows_of({{"r", {"g", "q", "b", stamp{1}}}}), ingest_step::commit});
    node.settle();
    BOOST_TEST(segments_of(node) == 2U);
    BOOST_TEST(values(node).empty());
    const scan backwards{.reversed = true};
    for (const scan& asked : {scan{}, backwards}) {
        const scan_request request{.open = std::make_shared<scan>(asked)};
        BOOST_TEST(node.await(node.send<scan_page>("r", request)).rows.empty());
    }
    BOOST_TEST(!committed->has_value());
    node.log_syncs = true;
    node.await(committed);
    BOOST_TEST(values(node) == "a b");
}

BOOST_AUTO_TEST_CASE(a_load_is_newer_than_the_writes_before_its_commit_and_older_than_the_rest) {
    fake_node node(one_family());
    const load_id id = send(node, {.rows = rows_of({dated(5, "loaded")})});
    node.execute(put_at(5, "before"));
    send(node, {id, 1, {}, ingest_step::commit});
    BOOST_TEST(values(node) == "loaded");
    node.restart();
    BOOST_TEST(values(node) == "loaded");
    node.divide({"m"});
    node.major_compact();
    BOOST_TEST(values(node) == "loaded");
    node.execute(put_at(5, "after"));
    BOOST_TEST(values(node) == "after");
}

BOOST_AUTO_TEST_CASE(a_loaded_row_keeps_its_place_in_history_through_a_compaction) {
    fake_node node(one_family({{"NEW_VERSION_BEHAVIOR", "true"}}));
    node.execute(delete_at(9, cell_type::delete_family));
    node.flush();
    load(node, {dated(5, "a"), {"s", {"f", "q", "b", stamp{5}}}});
    const sequence loaded_at = node.store_holding("r").committed;
    node.major_compact();
    BOOST_TEST(segments_of(node) == 1U);
    BOOST_TEST(values(node) == "a");
    BOOST_TEST((node.execute(get{"s"}).cells.begin()->sequence == loaded_at));
}

BOOST_AUTO_TEST_CASE(loaded_markers_mask_cells_until_a_major_compaction) {
    fake_node node(one_family({{"VERSIONS", "3"}}));
    node.execute(put_at(3, "old"));
    load(node, {dated(7, "new"), dated(5, {}, cell_type::delete_column)});
    node.execute(put_at(4, "masked"));
    BOOST_TEST(values(node) == "new");
    node.flush();
    node.major_compact();
    node.execute(put_at(2, "shown"));
    BOOST_TEST(values(node) == "new shown");
}

BOOST_AUTO_TEST_CASE(a_restart_at_any_step_leaves_all_of_a_load_or_none_and_no_stray_file) {
    bool answered = false;
    for (int steps = 0; steps < 16; ++steps) {
        fake_node node(two_families());
        const load_id id = send(node, {.rows = rows_of({dated(1, "a")})});
        const auto committed =
            begin(node, {id, 1, rows_of({{"r", {"g", "q", "b", stamp{1}}}}), ingest_step::commit});
        for (int left = steps; left > 0; --left) {
            node.step();
        }
        answered = committed->has_value();
        node.restart();
        const std::string found = values(node);
        BOOST_TEST((found == "a b" || (found.empty() && !answered)), "after " << steps);
        for (int ticks = 0; ticks < 12; ++ticks) {
            node.tick();
            node.settle();
        }
        BOOST_TEST(node.segment_files() == (found.empty() ? 0U : 2U), "after " << steps);
        node.restart();
        BOOST_TEST(values(node) == found);
    }
    BOOST_TEST(answered);
}

BOOST_AUTO_TEST_CASE(a_load_that_is_abandoned_or_left_idle_leaves_no_file) {
    for (const bool abandons : {true, false}) {
        fake_node node(two_families());
        const load_id id = send(node, {.rows = rows_of({dated(1, "a")})});
        send(node, {id, 1, rows_of({{"r", {"g", "q", "b", stamp{1}}}})});
        BOOST_TEST(node.segment_files() == 1U);
        if (abandons) {
            send(node, {.load = id, .step = ingest_step::abandon});
        } else {
            node.pass_time(std::chrono::seconds(61));
            node.tick();
        }
        node.settle();
        BOOST_TEST(node.segment_files() == 0U);
        BOOST_TEST(raw(send(node, {id, 2, {}, ingest_step::commit})) == 0U);
        BOOST_TEST(values(node).empty());
    }
}

BOOST_AUTO_TEST_CASE(pieces_in_order_make_one_segment_and_the_first_of_equal_cells_counts) {
    fake_node node(one_family({{"VERSIONS", "5"}}));
    const load_id id = send(node, {.rows = rows_of({dated(9, "a"), dated(9, "again")})});
    send(node, {id, 1, rows_of({dated(9, "again"), dated(7, "c")})});
    BOOST_TEST(raw(send(node, {id, 3, {}, ingest_step::commit})) == 0U);
    send(node, {id, 2, rows_of({dated(8, "b"), dated(7, "again")}), ingest_step::commit});
    BOOST_TEST(segments_of(node) == 2U);
    BOOST_TEST(values(node) == "a b c");
    node.major_compact();
    BOOST_TEST(values(node) == "a b c");
}

BOOST_AUTO_TEST_CASE(cells_may_state_their_order_in_an_empty_region_only) {
    fake_node node(one_family({{"VERSIONS", "3"}, {"NEW_VERSION_BEHAVIOR", "true"}}));
    const keyed_cells ranked{dated(9, {}, cell_type::delete_column, 20),
                             dated(8, "before", cell_type::put, 10),
                             dated(7, "after", cell_type::put, 30)};
    load(node, ranked);
    BOOST_TEST(values(node) == "after");
    node.execute(put_at(7, "later"));
    BOOST_TEST(values(node) == "later");
    BOOST_TEST(reports(failure_of([&] { load(node, ranked); }), error_code::constraint_violated,
                       "holds cells"));
}

BOOST_AUTO_TEST_CASE(cells_that_the_region_cannot_take_fail_the_whole_load) {
    fake_node node(two_families());
    node.divide({"m"});
    const auto refuses = [&](const keyed_cells& cells, error_code code, std::string_view text) {
        BOOST_TEST(reports(failure_of([&] { load(node, cells); }), code, text), text);
    };
    const cell plain = dated(1, "a").second;
    const auto invalid = error_code::invalid_argument;
    refuses({{"s", plain}, {"r", plain}}, invalid, "is out of order");
    refuses({dated(1, "a"), dated(2, "b")}, invalid, "cells out of order");
    refuses({dated(-1, "a")}, invalid, "negative");
    refuses({dated(1, {}, cell_type::burial)}, invalid, "only a server");
    refuses({dated(1, {}, cell_type::delete_family)}, invalid, "with a qualifier");
    refuses({{"r", plain}, {"s", {"g"}}}, invalid, "another family");
    refuses({{"r", {"h"}}}, error_code::family_not_found, "h");
    refuses({{"a", plain}}, error_code::wrong_region, "outside");
    node.alter(make_schema({{"f"}, {"g"}}, {{"READONLY", "true"}}));
    refuses({{"r", plain}}, error_code::table_read_only, "read only");
    node.settle();
    BOOST_TEST(node.segment_files() == 0U);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe
