// A catalog, with the way to each of its regions from this node. Immutable.
#pragma once

#include <memory>
#include <variant>

#include <absl/container/flat_hash_map.h>

#include "actors/region/region_port.hpp"

namespace troupe {

struct route {
    node_id primary{};
    std::shared_ptr<region_port> local; ///< Null if this node has no copy.
};

struct route_table {
    catalog_ptr catalog;
    node_id self{};
    absl::flat_hash_map<region_id, route> routes;

    /// Null if no copy is within reach. With `reach::primary`, the request must be forwarded
    /// unless this node is the primary.
    const route* find(region_id region, reach how) const {
        const auto found = routes.find(region);
        if (found == routes.end()) {
            return nullptr;
        }
        const route& way = found->second;
        const bool is_local = way.local && (way.primary == self || how == reach::local_copy);
        return is_local || must_forward(way, how) ? &way : nullptr;
    }

    bool must_forward(const route& way, reach how) const {
        return how == reach::primary && way.primary != self;
    }
};

using route_table_ptr = std::shared_ptr<const route_table>;

error region_not_open(region_id region);

} // namespace troupe
