#include "persistence/compaction/retention.hpp"

namespace troupe {

retention::retention(const family_settings& settings, stamp now, bool purge, stamp earliest_put)
    : settings_(settings), now_(now), purge_(purge), earliest_put_(earliest_put),
      oldest_unexpired_(oldest_unexpired(settings, now)), deletes_(settings) {}

void retention::start_row() {
    deletes_.start_row();
    in_column_ = false;
}

std::optional<cell> retention::keep(const cell& candidate) {
    if (!in_column_ || column_ != candidate.qualifier) {
        in_column_ = true;
        column_ = candidate.qualifier;
        column_closed_ = column_deleted_ = false;
        versions_ = 0;
        last_kept_ = {latest_stamp, cell_type::burial};
        deletes_.start_column();
    }
    // What survives there depends on every write, so only a purge can tell.
    if (settings_.new_version_behavior && !purge_) {
        return candidate;
    }
    if (candidate.stamp < oldest_unexpired_ && settings_.min_versions == 0) {
        column_closed_ = true;
        return std::nullopt;
    }
    if (candidate.type != cell_type::put) {
        return keeps_marker(candidate) ? std::optional(candidate) : std::nullopt;
    }
    if (column_closed_) {
        return std::nullopt;
    }
    if (has_expired(candidate, now_)) {
        if (!keeps_one_version(settings_)) {
            return std::nullopt;
        }
        // It goes on hiding what it overwrote.
        return keep({.qualifier = candidate.qualifier,
                     .stamp = candidate.stamp,
                     .type = cell_type::burial,
                     .sequence = candidate.sequence});
    }
    // HBase looks at the family's markers first, which decides whether later markers are kept.
    const masking masked = column_deleted_ && !deletes_.masks_family_version(candidate.stamp)
                               ? masking::rest_of_column
                               : deletes_.check(candidate);
    column_closed_ = masked == masking::rest_of_column;
    return masked == masking::none && keeps_version(candidate) ? std::optional(candidate)
                                                               : std::nullopt;
}

bool retention::keeps_marker(const cell& marker) {
    if (marker.type == cell_type::burial) {
        deletes_.add_marker(marker);
        return !purge_;
    }
    const bool keeps_deleted = settings_.keep_deleted_cells == keep_deleted::yes ||
                               (settings_.keep_deleted_cells == keep_deleted::until_expired &&
                                marker.stamp >= oldest_unexpired_);
    if (!keeps_deleted) {
        column_deleted_ |= deletes_.add_marker(marker);
    }
    if (purge_ && (!keeps_deleted || marker.stamp < earliest_put_)) {
        return false;
    }
    // Once the column has more than its minimum, nothing expired is kept for the marker to mask.
    column_closed_ |=
        purge_ && marker.stamp < oldest_unexpired_ && versions_ > settings_.min_versions;
    // A family's marker bears on other columns, whatever has become of this one.
    const bool of_family =
        marker.type == cell_type::delete_family || marker.type == cell_type::delete_family_version;
    const std::pair version(marker.stamp, marker.type);
    const bool repeats = !settings_.new_version_behavior && version == last_kept_;
    if (repeats || (column_closed_ && !of_family)) {
        return false;
    }
    last_kept_ = version;
    return true;
}

bool retention::keeps_version(const cell& candidate) {
    const std::pair version(candidate.stamp, candidate.type);
    if (version == last_kept_) {
        return false;
    }
    last_kept_ = version;
    ++versions_;
    column_closed_ = versions_ > settings_.max_versions ||
                     (versions_ > settings_.min_versions && candidate.stamp < oldest_unexpired_);
    return !column_closed_;
}

} // namespace troupe
