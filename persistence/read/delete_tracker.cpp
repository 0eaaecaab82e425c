#include "persistence/read/delete_tracker.hpp"

namespace troupe {

sequence delete_tracker::reach(const cell& marker) const {
    sequence last = every_write;
    for (const purge_mark& purge : purges_) {
        if (purge.logged <= mark_ && purge.covers(row_, marker)) {
            last = std::min(last, purge.through);
        }
    }
    return last;
}

bool delete_tracker::add_marker(const cell& marker) {
    may_mask_any_column_ |= marker.qualifier.empty();
    if (marker.type == cell_type::burial) {
        bury_before(marker.sequence);
        return false;
    }
    if (by_sequence_) {
        by_sequence_->add_marker(marker);
        return false;
    }
    // Of markers that are alike, the first is the newest and reaches furthest.
    const bound added{marker.stamp, reach(marker)};
    const bool whole = added.reach == every_write;
    switch (marker.type) {
    case cell_type::delete_family_version:
        family_versions_.push_back(added);
        return false;
    case cell_type::delete_version:
        version_ = version_.stamp == added.stamp ? version_ : added;
        return false;
    case cell_type::delete_family:
        if (whole) {
            family_stamp_ = std::max(family_stamp_, added.stamp);
        } else if (purged_families_.empty() || purged_families_.back().reach < added.reach) {
            purged_families_.push_back(added);
        }
        return whole;
    default:
        if (!whole) {
            bury_before(successor(added.reach));
        }
        return whole;
    }
}

} // namespace troupe
