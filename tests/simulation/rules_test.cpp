// A scenario for each rule that keeps data safe. Each fails if its rule is taken out.
#include <string>

#include <boost/test/unit_test.hpp>

#include "tests/simulation/harness/host.hpp"
#include "tests/simulation/harness/rows.hpp"
#include "tests/simulation/scene.hpp"
#include "tests/support/failure.hpp"

namespace troupe::simulation {

namespace {

bool is_proposing(machine& place) {
    return place.node()->membership().copies().all().begin()->second.report.proposal.has_value();
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(commit, scene)

BOOST_AUTO_TEST_CASE(a_write_commits_only_when_every_in_sync_copy_has_it) {
    backup.disk_stalled_until = time.now() + 400ms;
    const pending answer = send(primary, put_number("r", 2));
    time.run_for(390ms);
    BOOST_TEST(!is_acknowledged(answer));
    time.run_for(50ms);
    BOOST_TEST(is_acknowledged(answer));
}

BOOST_AUTO_TEST_CASE(the_in_sync_set_never_shrinks_below_two) {
    backup.kill();
    coordinator.kill();
    time.run_for(20s);
    BOOST_TEST((&machine_of(catalogs.contents()->coordinator) == &primary));
    BOOST_TEST((is_in_sync(backup) || is_in_sync(coordinator)));
    BOOST_TEST(!call(primary, put_number("r", 2)).ok());
}

BOOST_AUTO_TEST_CASE(while_a_copy_is_being_dropped_commits_wait_for_the_old_set) {
    ++coordinator.session.outages;
    net.cut(primary.index, backup.index, peer::lane::replication);
    const pending answer = send(primary, put_number("r", 2));
    await([&] { return is_proposing(primary); });
    time.run_for(300ms);
    BOOST_TEST(!is_acknowledged(answer));
}

BOOST_AUTO_TEST_CASE(while_a_copy_is_being_admitted_commits_wait_for_the_new_set) {
    backup.kill();
    await([&] { return !is_in_sync(backup) && !is_proposing(primary); });
    backup.start();
    ++coordinator.session.outages;
    await([&] { return is_proposing(primary); });
    net.cut(primary.index, backup.index, peer::lane::replication);
    const pending answer = send(primary, put_number("r", 2));
    time.run_for(3500ms);
    BOOST_TEST(!is_acknowledged(answer));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(epochs, scene)

BOOST_AUTO_TEST_CASE(a_deposed_primarys_tail_is_cut_by_epoch_and_sequence) {
    isolate(primary);
    for (std::int64_t number = 10; number < 15; ++number) {
        send(primary, put_number("r", number));
    }
    await([&] { return &leader() != &primary; });
    put(2);
    rejoin(primary);
    await_recovery();
    administer(0, admin::move_region{region().id, primary.node()->id()}).value();
    BOOST_TEST(read() == 2);
}

BOOST_AUTO_TEST_CASE(a_log_is_never_cut_at_its_own_commit_mark) {
    put(2);
    primary.cut_power();
    BOOST_TEST(read() == 2);
}

BOOST_AUTO_TEST_CASE(a_primary_that_has_lost_its_unsynced_tail_starts_a_new_epoch) {
    primary.disk_stalled_until = time.now() + 100ms;
    send(primary, put_number("r", 2));
    time.run_for(50ms);
    primary.kill();
    primary.start();
    BOOST_TEST(read() == 1);
    await_recovery();
}

BOOST_AUTO_TEST_CASE(an_acknowledgement_from_an_earlier_epoch_commits_nothing) {
    backup.disk_stalled_until = time.now() + 400ms;
    const pending answer = send(primary, put_number("r", 2));
    time.run_for(50ms);
    for (std::uint64_t round = 0; round < 10; ++round) {
        const epoch earlier{raw(region().epoch) - 1};
        primary.node()->membership().copies().all().begin()->second.port->receive(
            backup.node()->id(),
            {region().id, earlier, round, peer::acknowledgement{sequence{100}}});
    }
    time.run_for(300ms);
    BOOST_TEST(!is_acknowledged(answer));
}

BOOST_AUTO_TEST_CASE(only_a_member_of_the_in_sync_set_may_lead) {
    backup.kill();
    await([&] { return !is_in_sync(backup); });
    put(2);
    primary.kill();
    coordinator.kill();
    backup.start();
    time.run_for(30s);
    BOOST_TEST((&machine_of(catalogs.contents()->coordinator) == &backup));
    BOOST_TEST((&leader() == &primary));
    coordinator.start();
    BOOST_TEST(read() == 2);
}

BOOST_AUTO_TEST_CASE(a_request_of_an_earlier_incarnation_is_ignored) {
    const node_id sender = backup.node()->id();
    const stamp earlier = catalogs.contents()->nodes.at(sender).started;
    backup.kill();
    backup.start();
    await_recovery();
    const batch_request late{.region = region().id, .operations = {put_number("r", 2)}};
    primary.node()->receive({sender, earlier, 0, peer::call{1, late}});
    time.run_for(100ms);
    BOOST_TEST(read() == 1);
}

BOOST_AUTO_TEST_CASE(a_copy_is_admitted_only_once_it_has_reached_the_epochs_start) {
    backup.kill();
    await([&] { return !is_in_sync(backup); });
    put(2);
    primary.kill();
    backup.start();
    backup.disk_stalled_until = time.now() + 2500ms;
    await([&] { return &leader() == &coordinator; });
    await([&] { return is_in_sync(backup); });
    BOOST_TEST((time.now() >= backup.disk_stalled_until));
    BOOST_TEST(read() == 2);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(reads, scene)

BOOST_AUTO_TEST_CASE(a_new_primary_serves_no_read_until_its_inherited_tail_has_committed) {
    put(2);
    primary.cut_power();
    net.cut(coordinator.index, backup.index, peer::lane::replication);
    net.cut(backup.index, coordinator.index, peer::lane::replication);
    time.after(2s, [this] {
        net.heal(coordinator.index, backup.index, peer::lane::replication);
        net.heal(backup.index, coordinator.index, peer::lane::replication);
    });
    BOOST_TEST(read() == 2);
}

BOOST_AUTO_TEST_CASE(a_primary_that_was_frozen_checks_its_lease_before_it_reads) {
    isolate(primary);
    primary.pause();
    await([&] { return &leader() != &primary; });
    put(2);
    primary.resume();
    BOOST_TEST(!read_on(primary).has_value());
}

BOOST_AUTO_TEST_CASE(a_closed_socket_does_not_end_a_lease) {
    isolate(primary);
    net.break_link(coordinator.index, primary.index);
    net.break_link(backup.index, primary.index);
    await([&] { return &leader() != &primary; });
    put(2);
    BOOST_TEST(!read_on(primary).has_value());
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(retries, scene)

BOOST_AUTO_TEST_CASE(a_write_that_its_primary_gives_up_on_has_an_unknown_outcome) {
    net.cut(coordinator.index, primary.index, peer::lane::replication);
    net.cut(backup.index, primary.index, peer::lane::replication);
    const result<outcome> answer = call(primary, put_number("r", 2));
    BOOST_TEST((!answer.ok() && answer.error().remedy() == remedy::outcome_unknown));
    primary.kill();
    BOOST_TEST(read() == 2);
}

BOOST_AUTO_TEST_CASE(a_retried_increment_counts_once_across_failover) {
    const write increment = increment_number("r", {7, 1});
    insist(increment);
    primary.cut_power();
    BOOST_TEST(number_in(insist(increment).cells) == 2);
    BOOST_TEST(read() == 2);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(identity)

BOOST_AUTO_TEST_CASE(an_emptied_directory_that_had_the_only_copy_is_refused) {
    scene cluster(1);
    cluster.primary.kill();
    auto kept = std::exchange(cluster.primary.files, std::make_unique<memory_file_system>());
    cluster.primary.start();
    BOOST_TEST_REQUIRE(
        reports(cluster.primary.refusal, error_code::data_damaged, "only up-to-date copy"));
    cluster.primary.files = std::move(kept);
    BOOST_TEST(cluster.read() == 1);
}

BOOST_FIXTURE_TEST_CASE(an_emptied_directory_is_rebuilt_and_never_served_as_empty, scene) {
    primary.kill();
    primary.files = std::make_unique<memory_file_system>();
    primary.start();
    BOOST_TEST(read() == 1);
    await_recovery();
}

BOOST_FIXTURE_TEST_CASE(a_directory_swapped_for_an_older_one_is_refused, scene) {
    primary.kill();
    auto older = primary.files->after_kill();
    primary.start();
    put(2);
    primary.kill();
    primary.files = std::move(older);
    primary.start();
    BOOST_TEST(reports(primary.refusal, error_code::invalid_argument, "older copy"));
    BOOST_TEST(read() == 2);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(stalls, scene)

BOOST_AUTO_TEST_CASE(heartbeats_stop_when_the_log_has_made_no_progress_for_seconds) {
    primary.disk_stalled_until = time.now() + 1h;
    send(primary, put_number("other", 2));
    time.run_for(5s);
    BOOST_TEST_REQUIRE((&leader() != &primary));
    put(2);
}

BOOST_AUTO_TEST_CASE(one_slow_sync_is_no_failure) {
    const std::uint64_t version = catalogs.contents()->version;
    for (machine& each : machines) {
        each.disk_stalled_until = time.now() + 1500ms;
        BOOST_TEST(call(primary, put_number("r", 2)).ok());
    }
    BOOST_TEST(catalogs.contents()->version == version);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(repair, scene)

BOOST_AUTO_TEST_CASE(a_whole_cluster_restart_needs_no_operator) {
    put(2);
    for (machine& each : machines) {
        each.cut_power();
    }
    for (machine& each : machines) {
        each.start();
    }
    BOOST_TEST(read() == 2);
    await_recovery();
}

BOOST_AUTO_TEST_CASE(a_damaged_segment_is_repaired_from_the_peers) {
    administer(0, admin::flush{{the_table}}).value();
    primary.kill();
    primary.files->flip_bit("segments/" + primary.files->list("segments").front(), 100);
    primary.start();
    BOOST_TEST(read() == 1);
    await_recovery();
}

BOOST_AUTO_TEST_CASE(a_damaged_log_is_repaired_from_the_peers) {
    put(2);
    primary.kill();
    primary.files->flip_bit("log/" + primary.files->list("log").front(), 100);
    primary.start();
    BOOST_TEST(read() == 2);
    await_recovery();
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe::simulation
