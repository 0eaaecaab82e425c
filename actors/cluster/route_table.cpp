#include "actors/cluster/route_table.hpp"

#include <fmt/core.h>

namespace troupe {

error region_not_open(region_id region) {
    return {error_code::region_not_serving,
            fmt::format("region {} is not open on this node", raw(region))};
}

} // namespace troupe
