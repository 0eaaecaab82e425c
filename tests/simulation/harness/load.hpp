// Writes one of the simulation's rows by a load, with a piece for each family.
#pragma once

#include <cstdint>
#include <string>

#include "tests/simulation/harness/world.hpp"

namespace troupe::simulation {

struct load_route {
    std::size_t via = 0;
    region_id region{};
    reach way = reach::local_primary;
    span patience{};
};

/// Fails with `region_not_serving` if the region has lost the load.
void load_number(world& cluster, const load_route& route, const std::string& row,
                 std::int64_t number, callback<done> reply);

} // namespace troupe::simulation
