// Loads among copies. They go to row `s`, which holds nothing before.
#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include <boost/test/unit_test.hpp>

#include "tests/simulation/harness/host.hpp"
#include "tests/simulation/harness/load.hpp"
#include "tests/simulation/harness/rows.hpp"
#include "tests/simulation/scene.hpp"

namespace troupe::simulation {

namespace {

struct loading_scene : scene {
    void begin_load(std::int64_t number) {
        load_number(*this, {leader().index, region().id, reach::local_primary, 10s}, "s", number,
                    [this](const result<done>& outcome) { loaded = outcome; });
    }

    void load(std::int64_t number) {
        begin_load(number);
        await([this] { return loaded.has_value(); });
        std::exchange(loaded, {})->value();
    }

    std::int64_t loaded_number() {
        return number_in(insist(get{"s"}).cells);
    }

    bool has_staged(machine& place) {
        const auto held = place.node()->storage().segments.records().find(region().id);
        return held && std::ranges::any_of(held->references, [](const auto& reference) {
                   return reference.staged_for != load_id{};
               });
    }

    std::optional<result<done>> loaded;
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(loads, loading_scene)

BOOST_AUTO_TEST_CASE(a_load_survives_the_loss_of_its_primary) {
    load(7);
    primary.cut_power();
    BOOST_TEST(loaded_number() == 7);
    primary.start();
    await_recovery();
}

BOOST_AUTO_TEST_CASE(a_load_survives_a_loss_of_power_everywhere) {
    load(7);
    for (machine& each : machines) {
        each.cut_power();
    }
    for (machine& each : machines) {
        each.start();
    }
    BOOST_TEST(loaded_number() == 7);
    await_recovery();
}

BOOST_AUTO_TEST_CASE(writes_go_on_while_a_backup_waits_for_a_loads_segments) {
    net.cut(primary.index, backup.index, peer::lane::copies);
    begin_load(7);
    time.run_for(1s);
    BOOST_TEST(call(primary, put_number("r", 2)).ok());
    BOOST_TEST(is_in_sync(backup));
    BOOST_TEST(!loaded);
    BOOST_TEST(loaded_number() == 0);
    net.heal(primary.index, backup.index, peer::lane::copies);
    await([this] { return loaded.has_value(); });
    BOOST_TEST(loaded_number() == 7);
}

BOOST_AUTO_TEST_CASE(a_load_that_is_never_logged_leaves_no_file) {
    net.cut(primary.index, backup.index, peer::lane::copies);
    begin_load(7);
    await([this] { return has_staged(coordinator); });
    primary.kill();
    net.heal(primary.index, backup.index, peer::lane::copies);
    primary.start();
    await_recovery();
    BOOST_TEST(loaded_number() == 0);
}

BOOST_AUTO_TEST_CASE(a_copy_that_has_missed_a_load_fetches_only_that) {
    administer(0, admin::flush{{the_table}}).value();
    const std::string older = "segments/" + backup.files->list("segments").front();
    backup.kill();
    load(7);
    backup.start();
    await_recovery();
    BOOST_TEST(backup.files->exists(older));
}

BOOST_AUTO_TEST_CASE(a_copy_that_has_missed_a_load_for_long_is_copied_anew) {
    backup.kill();
    load(7);
    time.run_for(70s);
    backup.start();
    await_recovery();
    administer(0, admin::move_region{region().id, backup.node()->id()}).value();
    BOOST_TEST(loaded_number() == 7);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe::simulation
