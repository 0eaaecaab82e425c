// The policy that merges neighbours that are tiny and idle, unless a user chose their boundary.
#pragma once

#include <map>

#include "actors/coordinator/requests.hpp"
#include "actors/coordinator/rotation.hpp"

namespace troupe {

class auto_merge {
public:
    explicit auto_merge(coordination& shared) : shared_(shared) {}

    /// For when the region has come, changed or gone.
    void note_change(region_id region);

    void note_load(const region_load& load);

    void review();

private:
    bool is_idle(const region_descriptor& region) const;
    bool should_join_left(const region_place& place) const;
    job<> merge(std::vector<region_id> regions);

    coordination& shared_;
    rotation boundaries_; ///< The regions whose start may go.
    /// When each was first measured, or last busy. A new region so waits too, which keeps a merge
    /// from undoing a recent split.
    std::map<region_id, steady_time> active_at_;
    std::set<region_id> merging_;
    steady_time next_sweep_;
};

} // namespace troupe
