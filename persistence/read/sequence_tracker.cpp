#include "persistence/read/sequence_tracker.hpp"

#include <algorithm>

namespace troupe {

void sequence_tracker::start_row() {
    family_deletes_.clear();
    family_version_deletes_.clear();
}

void sequence_tracker::start_column() {
    family_deletes_reached_ = 0;
    covering_deletes_.clear();
    version_deletes_.clear();
    last_put_ = {latest_stamp, never};
    alive_ = {{sequence{0}, 0}};
    survivors_ = 0;
}

void sequence_tracker::add_marker(const cell& marker) {
    switch (marker.type) {
    case cell_type::delete_family:
        family_deletes_.emplace_back(marker.stamp, marker.sequence);
        break;
    case cell_type::delete_family_version:
        family_version_deletes_.emplace(marker.stamp, marker.sequence);
        break;
    case cell_type::delete_version:
        version_deletes_.emplace(marker.stamp, marker.sequence);
        break;
    default:
        covering_deletes_.insert(marker.sequence);
    }
}

/// The first write from the put's own on that deletes or replaces it.
sequence sequence_tracker::deletion_of(const cell& put) {
    for (; family_deletes_reached_ < family_deletes_.size() &&
           family_deletes_[family_deletes_reached_].first >= put.stamp;
         ++family_deletes_reached_) {
        covering_deletes_.insert(family_deletes_[family_deletes_reached_].second);
    }
    sequence end = last_put_.first == put.stamp ? last_put_.second : never;
    last_put_ = {put.stamp, put.sequence};
    if (const auto found = covering_deletes_.lower_bound(put.sequence);
        found != covering_deletes_.end()) {
        end = std::min(end, *found);
    }
    for (const auto* deletes : {&family_version_deletes_, &version_deletes_}) {
        const auto found = deletes->lower_bound({put.stamp, put.sequence});
        if (found != deletes->end() && found->first == put.stamp) {
            end = std::min(end, found->second);
        }
    }
    return end;
}

bool sequence_tracker::survives(const cell& put) {
    const auto split_at = [this](sequence at) {
        return alive_.try_emplace(at, std::prev(alive_.upper_bound(at))->second).first;
    };
    const auto deletion = split_at(deletion_of(put));
    auto period = split_at(put.sequence);
    for (; period != deletion && period->second < max_versions_; ++period) {
        ++period->second;
    }
    const bool alive = period->first == never;
    survivors_ += alive ? 1 : 0;
    return alive;
}

} // namespace troupe
