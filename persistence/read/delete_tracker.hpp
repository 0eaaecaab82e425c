// Which puts of a row are masked by the markers before them. Reads and compactions share it.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <vector>

#include "persistence/read/sequence_tracker.hpp"
#include "protocol/model/schema.hpp"

namespace troupe {

enum class masking : std::uint8_t {
    none,
    this_cell,
    rest_of_column,
};

/// Takes the cells of a row in order.
class delete_tracker {
public:
    explicit delete_tracker(const family_settings& settings) {
        if (settings.new_version_behavior) {
            by_sequence_.emplace(settings.max_versions);
        }
    }

    void start_row() {
        family_stamp_ = nothing;
        family_versions_.clear();
        if (by_sequence_) {
            by_sequence_->start_row();
        }
    }

    void start_column() {
        version_stamp_ = nothing;
        buried_before_ = {};
        if (by_sequence_) {
            by_sequence_->start_column();
        }
    }

    /// Returns whether the marker masks all the puts that follow it in its column.
    bool add_marker(const cell& marker) {
        if (marker.type == cell_type::burial) {
            bury_before(marker.sequence);
        } else if (by_sequence_) {
            by_sequence_->add_marker(marker);
        } else if (marker.type == cell_type::delete_family_version) {
            family_versions_.push_back(marker.stamp);
        } else if (marker.type == cell_type::delete_version) {
            version_stamp_ = marker.stamp;
        } else {
            if (marker.type == cell_type::delete_family) {
                family_stamp_ = std::max(family_stamp_, marker.stamp);
            }
            return true;
        }
        return false;
    }

    /// Masks the puts that follow in this column and were written before `limit`.
    void bury_before(sequence limit) {
        buried_before_ = std::max(buried_before_, limit);
    }

    bool masks_family_version(stamp version) const {
        return std::ranges::binary_search(family_versions_, version, std::greater());
    }

    masking check(const cell& put) {
        if (by_sequence_) {
            if (by_sequence_->column_is_full()) {
                return masking::rest_of_column;
            }
            return put.sequence >= buried_before_ && by_sequence_->survives(put)
                       ? masking::none
                       : masking::this_cell;
        }
        if (put.stamp <= family_stamp_) {
            return masking::rest_of_column;
        }
        const bool masked = put.stamp == version_stamp_ || put.sequence < buried_before_ ||
                            masks_family_version(put.stamp);
        return masked ? masking::this_cell : masking::none;
    }

private:
    static constexpr stamp nothing{-1};

    stamp family_stamp_ = nothing;
    std::vector<stamp> family_versions_; ///< Latest first.
    stamp version_stamp_ = nothing;
    sequence buried_before_{};
    std::optional<sequence_tracker> by_sequence_;
};

/// Whether the cell's own time to live has run out.
inline bool has_expired(const cell& candidate, stamp now) {
    return candidate.time_to_live != cell::forever &&
           raw(now) - raw(candidate.stamp) > candidate.time_to_live.count();
}

/// Cells with an earlier stamp are past their family's time to live.
inline stamp oldest_unexpired(const family_settings& settings, stamp now) {
    return stamp{std::max<std::int64_t>(0, raw(now) - settings.time_to_live.count())};
}

/// In such a family an overwritten value never comes back.
inline bool keeps_one_version(const family_settings& settings) {
    return settings.max_versions == 1 && !settings.new_version_behavior;
}

} // namespace troupe
