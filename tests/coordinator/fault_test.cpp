#include <boost/test/unit_test.hpp>

#include "protocol/model/schema_codec.hpp"
#include "tests/coordinator/fake_cluster.hpp"

using namespace troupe;

namespace {

/// A node with an enabled table, a disabled one and a snapshot, and the rows written meanwhile.
struct trial : fake_cluster {
    trial() {
        create("on", {"h", "q"});
        create("off", {"h"});
        fill("on", "abcijkrst");
        fill("off", "az");
        run(admin::take_snapshot{"s", named("off")});
        fill("off", "b");
        run(admin::disable_table{named("off")});
    }

    static constexpr int request_count = 15;

    admin_request request(int index) const {
        const std::array<admin_request, request_count> all{
            admin::create_table{schema_of("new"), {"m"}},
            admin::add_family{named("on"), {"g"}},
            admin::disable_table{named("on")},
            admin::enable_table{named("off")},
            admin::truncate_table{named("off")},
            admin::drop_table{named("off")},
            admin::split{{named("on")}, "c"},
            admin::merge{{region("on", 0), region("on", 1)}},
            admin::unassign_region{region("on", 1)},
            admin::move_region{region("on", 1)},
            admin::take_snapshot{"later", named("off")},
            admin::clone_snapshot{"s", named("copy")},
            admin::restore_snapshot{"s"},
            admin::drop_snapshot{"s"},
            admin::create_namespace{"n"},
        };
        return all.at(index);
    }

    /// Tries a write to each region, then takes a step.
    bool step(bool fail = false) {
        for (const char* start : {"a+", "i+", "r+"}) {
            const std::string row = start + std::to_string(written.size());
            if (put("on", row)) {
                written.insert(row);
            }
        }
        return host.time.step(fail);
    }

    bool has_every_write() const {
        return std::ranges::includes(rows(entry("on")), written);
    }

    /// The catalog and its data, but for the rows written meanwhile.
    std::string state() const {
        catalog contents = *host.published;
        contents.version = contents.coordinator_writes = 0;
        std::string text = encode(contents);
        const auto add_rows = [&](const table_entry& table) {
            for (const std::string& row : rows(table)) {
                text += written.contains(row) ? "" : row;
            }
            text += ';';
        };
        for (const auto& [name, table] : host.published->tables) {
            add_rows(*table);
        }
        for (const auto& [name, snapshot] : host.published->snapshots) {
            add_rows(*snapshot.table);
        }
        return text;
    }

    row_set written;
};

struct outcomes {
    std::string before;
    std::string after;
    int steps = 0;
    std::uint64_t file_operations = 0;
};

outcomes without_faults(int request) {
    trial node;
    outcomes seen{.before = node.state()};
    const std::uint64_t operations = node.files->operations();
    const pending_reply reply = node.send(node.request(request));
    while (node.step()) {
        ++seen.steps;
    }
    BOOST_TEST_REQUIRE((reply->value().ok() && node.is_tidy() && node.has_every_write()));
    seen.after = node.state();
    seen.file_operations = node.files->operations() - operations;
    return seen;
}

} // namespace

BOOST_AUTO_TEST_SUITE(faults)

BOOST_AUTO_TEST_CASE(a_crash_at_any_step_leaves_the_old_state_or_the_new) {
    for (int request = 0; request < trial::request_count; ++request) {
        const outcomes clean = without_faults(request);
        for (int steps = 0; steps <= clean.steps; ++steps) {
            BOOST_TEST_INFO_SCOPE("request " << request << ", after step " << steps);
            trial node;
            const pending_reply reply = node.send(node.request(request));
            for (int taken = 0; taken < steps; ++taken) {
                node.step();
            }
            node.restart();
            const std::string state = node.state();
            BOOST_TEST((state == clean.after || (state == clean.before && !reply->has_value())));
            BOOST_TEST((node.has_every_write() && node.is_tidy()));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_failure_at_any_step_is_undone_or_comes_after_the_commit) {
    for (int request = 0; request < trial::request_count; ++request) {
        const outcomes clean = without_faults(request);
        for (int failing = 0; failing < clean.steps; ++failing) {
            BOOST_TEST_INFO_SCOPE("request " << request << ", failing step " << failing);
            trial node;
            const pending_reply reply = node.send(node.request(request));
            for (int taken = 0; node.step(taken == failing); ++taken) {
            }
            const result<admin_reply>& outcome = reply->value();
            const bool undone = !outcome.ok();
            BOOST_TEST(
                ((!undone || outcome.error().code() == error_code::disk_full) && node.is_tidy()));
            node.restart();
            BOOST_TEST((node.state() == (undone ? clean.before : clean.after)));
            BOOST_TEST((node.has_every_write() && node.is_tidy()));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_disk_that_dies_within_the_commit_halts_all_changes_and_loses_no_write) {
    for (int request = 0; request < trial::request_count; ++request) {
        const outcomes clean = without_faults(request);
        for (std::uint64_t passing = 0; passing < clean.file_operations; ++passing) {
            for (std::uint64_t seed = 0; seed < 3; ++seed) {
                BOOST_TEST_INFO_SCOPE("request " << request << ", operation " << passing);
                trial node;
                node.files->crash_after(passing);
                const pending_reply reply = node.send(node.request(request));
                while (node.step()) {
                }
                BOOST_TEST((node.halted && !reply->value().ok()));
                BOOST_CHECK_THROW(node.create("another"), error);
                node.restart(seed);
                BOOST_TEST((node.state() == clean.before || node.state() == clean.after));
                BOOST_TEST((node.has_every_write() && node.is_tidy()));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(one_failed_file_operation_is_overcome_by_writing_again) {
    const outcomes clean = without_faults(6);
    for (std::uint64_t passing = 0; passing < clean.file_operations; ++passing) {
        trial node;
        node.files->fail_after(passing);
        node.run(node.request(6));
        node.restart();
        BOOST_TEST((node.state() == clean.after));
    }
}

BOOST_AUTO_TEST_CASE(a_full_disk_refuses_a_change_until_there_is_room) {
    trial node;
    node.files->fill_after(10);
    BOOST_TEST(node.refuses(node.request(6), error_code::disk_full));
    node.files->free_space();
    node.run(node.request(6));
    BOOST_TEST(node.splits("on") == "c h q");
}

BOOST_AUTO_TEST_CASE(random_requests_at_once_are_all_answered_and_lose_no_write) {
    for (unsigned seed = 1; seed <= 30; ++seed) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        trial node;
        std::mt19937& random = node.host.time.random;
        random.seed(seed);
        std::vector<pending_reply> replies;
        for (int round = 0; round < 40; ++round) {
            const std::size_t regions = node.entry("on").regions.size();
            node.report({node.region("on", random() % regions), 1 << 30});
            replies.push_back(node.send(admin::enable_table{named("on")}));
            replies.push_back(node.send(admin::compact{{named("on")}}));
            if (regions > 1) {
                replies.push_back(node.send(node.request(random() % trial::request_count)));
            }
            for (unsigned steps = random() % 12; steps > 0; --steps) {
                node.step();
            }
        }
        node.pass(std::chrono::seconds(5));
        BOOST_TEST(std::ranges::all_of(replies, [](const auto& one) { return one->has_value(); }));
        BOOST_TEST((node.has_every_write() && node.is_tidy() && node.host.warnings.empty()));
        const std::string state = node.state();
        node.restart();
        BOOST_TEST((node.state() == state));
    }
}

BOOST_AUTO_TEST_CASE(any_flipped_bit_in_the_catalog_gives_an_error_that_names_the_file) {
    trial node;
    const std::uint64_t bits = node.files->sizes().at("catalog") * 8;
    for (std::uint64_t bit = 0; bit < bits; bit += 7) {
        node.files->flip_bit("catalog", bit);
        const auto loaded = attempt([&] { return make_catalog_file(*node.files)->load(); });
        BOOST_TEST_REQUIRE((!loaded.ok() && loaded.error().code() == error_code::data_damaged));
        BOOST_TEST(std::string(loaded.error().what()).starts_with(node.files->path_of("catalog")));
        node.files->flip_bit("catalog", bit);
    }
}

BOOST_AUTO_TEST_CASE(a_write_that_expects_another_version_is_refused) {
    trial node;
    BOOST_CHECK_THROW(node.file->compare_and_set(nullptr, node.file->load()), error);
}

BOOST_AUTO_TEST_SUITE_END()
