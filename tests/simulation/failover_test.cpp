// How long a region is out of service, in the simulation's time.
#include <boost/test/unit_test.hpp>

#include "tests/simulation/harness/host.hpp"
#include "tests/simulation/scene.hpp"

namespace troupe::simulation {

BOOST_AUTO_TEST_CASE(writes_resume_within_two_seconds_of_any_nodes_death_or_freeze) {
    for (const auto fault : {&machine::kill, &machine::cut_power, &machine::pause}) {
        for (const bool leads : {true, false}) {
            for (std::size_t victim = 0; victim < 3; ++victim) {
                scene cluster;
                const node_id primary =
                    cluster.machines[leads ? victim : (victim + 1) % 3].node()->id();
                cluster.administer(0, admin::move_region{cluster.region().id, primary}).value();
                (cluster.machines[victim].*fault)();
                const span start = cluster.time.now();
                cluster.await([&] { return !cluster.is_in_sync(cluster.machines[victim]); });
                cluster.put(2);
                BOOST_TEST((cluster.time.now() - start) / 1ms < 2000);
            }
        }
    }
}

} // namespace troupe::simulation
