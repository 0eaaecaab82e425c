#include <algorithm>

#include <boost/test/unit_test.hpp>

#include "tests/coordinator/fake_cluster.hpp"

using namespace troupe;
using namespace std::chrono_literals;
using enum error_code;

namespace {

/// Five nodes with a table and a snapshot of it, and the rows written meanwhile.
struct cluster_trial : five_nodes {
    cluster_trial() {
        create("t", {"h", "q"});
        fill("t", "abcijkrst");
        run(admin::take_snapshot{"s", named("t")});
        written = rows(entry("t"));
    }

    static constexpr int request_count = 6;

    admin_request request(int index) const {
        const std::size_t last = entry("t").regions.size() - 1;
        const std::array<admin_request, request_count> all{
            admin::split{{named("t")}},
            admin::merge{{region("t", 0), region("t", std::min<std::size_t>(1, last))}},
            admin::move_region{region("t", last), node_id{4}},
            admin::take_snapshot{"later", named("t")},
            admin::clone_snapshot{"s", named("copy")},
            admin::create_table{schema_of("new")},
        };
        return all.at(index);
    }

    /// Tries a write to each region, then runs a call or lets a moment pass.
    void step() {
        for (const char* start : {"a+", "i+", "r+"}) {
            const std::string row = start + std::to_string(written.size());
            if (put("t", row)) {
                written.insert(row);
            }
        }
        if (!host.time.step()) {
            host.time.pass(50ms);
        }
    }

    /// Ends every fault, and demands that all comes right.
    void recover() {
        store.down = false;
        store.next_fault = fake_store::fault::none;
        core->learn(store.contents);
        for (const auto& [node, entry] : std::map(host.published->nodes)) {
            if (entry.state != node_state::lost) {
                set_down(static_cast<int>(node), false);
                set_leaving(static_cast<int>(node), false);
            }
        }
        pass(40s);
        BOOST_TEST((rows(entry("t")) == written));
        BOOST_TEST(
            (!host.published->tables.contains(named("copy")) || letters("copy") == "abcijkrst"));
        BOOST_TEST((is_tidy() && host.published == store.contents));
        BOOST_TEST_REQUIRE(has_copies("t", 3));
    }

    row_set written;
};

/// Strikes after each number of steps into each request. `judge` gets the request's reply.
void at_every_step(const std::function<void(cluster_trial&)>& strike,
                   const std::function<bool(const pending_reply&)>& judge) {
    for (int request = 0; request < cluster_trial::request_count; ++request) {
        for (int steps = 0;; ++steps) {
            BOOST_TEST_INFO_SCOPE("request " << request << ", after step " << steps);
            cluster_trial trial;
            const pending_reply reply = trial.send(trial.request(request));
            for (int taken = 0; taken < steps; ++taken) {
                trial.step();
            }
            if (reply->has_value()) {
                break;
            }
            strike(trial);
            for (int taken = 0; taken < 60; ++taken) {
                trial.step();
            }
            trial.recover();
            BOOST_TEST_REQUIRE(judge(reply));
        }
    }
}

bool succeeded(const pending_reply& reply) {
    return reply->has_value() && reply->value().ok();
}

bool answered(const pending_reply& reply) {
    return reply->has_value();
}

void strike_at_random(cluster_trial& trial, std::vector<pending_reply>& replies) {
    std::mt19937& random = trial.host.time.random;
    const int node = 1 + static_cast<int>(random() % 5);
    switch (random() % 9) {
    case 0:
        trial.set_down(node, random() % 2 == 0);
        break;
    case 1:
        trial.set_leaving(node, random() % 3 == 0);
        break;
    case 2:
        trial.store.down = random() % 4 == 0;
        break;
    case 3:
        trial.store.next_fault = static_cast<fake_store::fault>(random() % 3);
        break;
    case 4:
        if (!trial.store.down && random() % 3 == 0) {
            trial.restart();
            replies.clear();
        }
        break;
    case 5:
        trial.write_behind([](catalog& /*contents*/) {});
        break;
    default:
        replies.push_back(trial.send(trial.request(random() % cluster_trial::request_count)));
    }
}

} // namespace

BOOST_AUTO_TEST_SUITE(cluster_faults)

BOOST_AUTO_TEST_CASE(a_takeover_at_any_step_loses_no_write) {
    at_every_step([](cluster_trial& trial) { trial.restart(); }, std::not_fn(answered));
}

BOOST_AUTO_TEST_CASE(a_primary_s_death_at_any_step_loses_no_write) {
    at_every_step([](cluster_trial& trial) { trial.set_down(trial.primary("t"), true); }, answered);
}

BOOST_AUTO_TEST_CASE(a_write_in_doubt_at_any_step_is_settled_and_the_request_succeeds) {
    for (const auto fault : {fake_store::fault::lose_request, fake_store::fault::lose_answer}) {
        at_every_step([&](cluster_trial& trial) { trial.store.next_fault = fault; }, succeeded);
    }
}

BOOST_AUTO_TEST_CASE(another_node_s_write_at_any_step_is_kept_and_the_request_succeeds) {
    at_every_step([](cluster_trial& trial) { trial.write_behind([](catalog& /*contents*/) {}); },
                  succeeded);
}

BOOST_AUTO_TEST_CASE(the_store_s_loss_at_any_step_leaves_nothing_stuck) {
    at_every_step([](cluster_trial& trial) { trial.store.down = true; }, answered);
}

BOOST_FIXTURE_TEST_CASE(a_split_is_made_anew_if_its_region_fails_over_while_held, cluster_trial) {
    host.time.stall("derive");
    const pending_reply split = send(admin::split{{named("t")}, "c"});
    settle();
    const int first = primary("t");
    set_down(first, true);
    pass(1s);
    fill("t", "d");
    host.nodes[node_numbered(first)].down_since.reset();
    host.time.resume();
    await(split);
    written.insert("d");
    recover();
    BOOST_TEST(splits("t") == "c h q");
}

BOOST_FIXTURE_TEST_CASE(a_long_doubt_is_reported_as_such_and_settled_later, cluster_trial) {
    store.next_fault = fake_store::fault::lose_answer;
    store.fault_takes_it_down = true;
    BOOST_TEST(refuses(admin::create_table{schema_of("new")}, timed_out));
    BOOST_TEST(refuses(admin::create_table{schema_of("new")}, unavailable));
    recover();
    BOOST_TEST(refuses(admin::create_table{schema_of("new")}, table_exists));
}

BOOST_FIXTURE_TEST_CASE(a_failover_waits_for_the_store_and_is_warned_of_once, cluster_trial) {
    const int first = primary("t");
    store.down = true;
    set_down(first, true);
    pass(30s);
    store.down = false;
    pass(300ms);
    BOOST_TEST((primary("t") != first && host.warnings.size() == 1));
}

BOOST_FIXTURE_TEST_CASE(a_deposed_coordinator_writes_nothing_more, cluster_trial) {
    write_behind([](catalog& contents) {
        contents.coordinator_epoch = successor(contents.coordinator_epoch);
    });
    const catalog_ptr taken_over = store.contents;
    BOOST_TEST(refuses(admin::create_table{schema_of("new")}, unavailable));
    set_down(primary("t"), true);
    pass(10s);
    BOOST_TEST((store.contents == taken_over && host.published == taken_over));
}

BOOST_AUTO_TEST_CASE(random_faults_and_requests_lose_no_write_and_replay_by_their_seed) {
    const auto play = [](unsigned seed) {
        cluster_trial trial;
        trial.host.time.random.seed(seed);
        std::vector<pending_reply> replies;
        for (int round = 0; round < 40; ++round) {
            strike_at_random(trial, replies);
            for (unsigned steps = trial.host.time.random() % 30; steps > 0; --steps) {
                trial.step();
            }
        }
        trial.recover();
        BOOST_TEST_REQUIRE(std::ranges::all_of(replies, answered));
        return trial.host.events;
    };
    for (unsigned seed = 1; seed <= 60; ++seed) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        play(seed);
    }
    BOOST_TEST(play(1) == play(1));
}

BOOST_AUTO_TEST_SUITE_END()
