// The one procedure by which regions are made from others, for a split, merge, snapshot, clone or
// restore: list the change, hold the sources, derive on each node, write the catalog. The write is
// the commit point. Before it only fresh ids are touched, so a crash leaves the old state or the
// new.
#pragma once

#include <functional>
#include <vector>

#include "actors/coordinator/coordination.hpp"

namespace troupe {

struct derived_region {
    region_descriptor region; ///< With a fresh id, and no replicas.
    std::vector<region_id> sources;
};

struct derivation_plan {
    std::vector<derived_region> regions;

    /// Otherwise the sources count as far as they are flushed, which must be alike on all copies.
    bool hold_sources = true;

    /// For a split or merge. A snapshot, clone or restore starts with no change feed.
    bool keeps_changes = false;

    /// Puts the regions, now with their replicas, into the catalog. As a `catalog_edit`.
    std::function<void(catalog_draft&, std::vector<region_descriptor>)> commit;
};

/// The caller has the turns that keep the sources in being. After a `setback`, plan anew.
job<> derive_regions(coordination& shared, const derivation_plan& plan);

} // namespace troupe
