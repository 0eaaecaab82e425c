// One loop's memory of who holds what, so that a right on a whole table costs a few comparisons.
// All of it is forgotten when the grants or accounts change.
#pragma once

#include <cstdint>
#include <memory>

#include <absl/container/flat_hash_map.h>

#include "actors/node/service.hpp"
#include "actors/security/clearance.hpp"
#include "actors/security/region_index.hpp"

namespace troupe::security {

/// Its functions throw `error`: not_authenticated for a principal, region_not_serving for a region.
class clearance_cache {
public:
    clearance_cache(service& node, policy_ptr rules) : node_(node), rules_(std::move(rules)) {}

    clearance_ptr of(const principal_ptr& who) {
        return entry_of(who).rights_held;
    }

    /// The rights on all of the region's table, or at least READ and WRITE if it has them globally.
    rights on_table_of(const principal_ptr& who, region_id region);

    // These answer from the catalog that the last of those found to be the newest.

    const catalog& contents() const {
        return *contents_;
    }

    region_index& regions() {
        return regions_;
    }

    region_owner_ptr owner_of(region_id region);

    /// Not for a snapshot's region.
    std::shared_ptr<const table_schema> schema_of(region_id region);

private:
    struct entry {
        principal_ptr who; ///< So that no other principal gets its address.
        clearance_ptr rights_held;
        rights global = rights::none;
        absl::flat_hash_map<region_id, rights> by_region;
    };

    entry& entry_of(const principal_ptr& who);
    void refresh();

    service& node_;
    policy_ptr rules_;
    catalog_ptr contents_;
    region_index regions_;
    absl::flat_hash_map<const principal*, entry> entries_;
    std::size_t next_sweep_ = 0;
    std::size_t regions_noted_ = 0;
};

} // namespace troupe::security
