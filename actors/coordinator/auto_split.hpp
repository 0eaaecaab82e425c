// The policy that splits regions unasked: by size anywhere, and by load in a cluster, where the
// halves can go to different nodes.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "actors/coordinator/requests.hpp"
#include "actors/coordinator/rotation.hpp"

namespace troupe {

class auto_split {
public:
    explicit auto_split(coordination& shared) : shared_(shared) {}

    /// For when the region's load or table has changed, or it is gone.
    void consider(region_id region);

    void review();

private:
    /// Kept for a region that is large or busy, or came of a split by load.
    struct history {
        std::optional<steady_time> busy_since;
        steady_time not_before;
        std::optional<std::uint64_t> indivisible_at; ///< Its size when it last had no middle key.
        /// How many splits by load in a row, its ancestors' included, did not divide the load.
        unsigned futile = 0;
        region_id sibling{}; ///< If it came of a split by load.
    };

    std::optional<split_cause> cause_to_split(region_id region) const;
    bool is_too_large(const region_place& place, const region_load& load) const;
    unsigned futile_splits(region_id region) const;
    job<> split_due_regions(table_name table);
    job<> split(std::vector<region_id> regions, split_cause cause);

    coordination& shared_;
    std::map<region_id, history> histories_;
    rotation candidates_;
    std::map<table_name, std::set<region_id>> due_;
    /// The cluster's, of late. The sum dips while regions just split or moved are not yet measured.
    std::uint64_t peak_load_ = 0;
    steady_time peak_at_;
};

} // namespace troupe
