// Which puts of a row are masked by the markers before them. Reads and compactions share it.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <span>
#include <vector>

#include "persistence/read/purge_mark.hpp"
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
    static constexpr sequence every_write{unlimited};

    /// Heeds the purges logged up to `mark`. Both must outlive it.
    delete_tracker(const family_settings& settings, std::span<const purge_mark> purges,
                   const sequence& mark = every_write)
        : purges_(purges), mark_(mark) {
        if (settings.new_version_behavior) {
            by_sequence_.emplace(settings.max_versions);
        }
    }

    /// The key must last until the next row.
    void start_row(std::string_view row) {
        row_ = row;
        may_mask_any_column_ = false;
        purged_families_.clear();
        family_stamp_ = nothing;
        family_versions_.clear();
        if (by_sequence_) {
            by_sequence_->start_row();
        }
    }

    void start_column() {
        version_ = {};
        buried_before_ = {};
        if (by_sequence_) {
            by_sequence_->start_column();
        }
    }

    /// The last write that the marker can mask.
    sequence reach(const cell& marker) const;

    /// Returns whether the marker masks all the puts that follow it in its column.
    bool add_marker(const cell& marker);

    /// False if each of the row's markers so far was for its own column.
    bool may_mask_any_column() const {
        return may_mask_any_column_;
    }

    /// Masks the puts that follow in this column and were written before `limit`.
    void bury_before(sequence limit) {
        buried_before_ = std::max(buried_before_, limit);
    }

    bool masks_family_version(const cell& put) const {
        const auto found =
            std::ranges::lower_bound(family_versions_, put.stamp, std::greater(), &bound::stamp);
        return found != family_versions_.end() && found->masks_exactly(put);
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
        const auto covers = [&put](const bound& marker) {
            return put.stamp <= marker.stamp && put.sequence <= marker.reach;
        };
        const bool masked = version_.masks_exactly(put) || put.sequence < buried_before_ ||
                            masks_family_version(put) ||
                            std::ranges::any_of(purged_families_, covers);
        return masked ? masking::this_cell : masking::none;
    }

private:
    static constexpr stamp nothing{-1};

    /// What is remembered of a marker.
    struct bound {
        troupe::stamp stamp = nothing;
        sequence reach{};

        bool masks_exactly(const cell& put) const {
            return put.stamp == stamp && put.sequence <= reach;
        }
    };

    std::span<const purge_mark> purges_;
    const sequence& mark_;
    std::string_view row_;

    bool may_mask_any_column_ = false;
    stamp family_stamp_ = nothing;
    std::vector<bound> purged_families_; ///< Each reaches further than the one before.
    std::vector<bound> family_versions_; ///< Latest first.
    bound version_;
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
