#include "persistence/compaction/retention.hpp"

namespace troupe {

retention::retention(const family_settings& settings, std::span<const purge_mark> purges,
                     const retention_terms& terms)
    : settings_(settings), terms_(terms), oldest_unexpired_(oldest_unexpired(settings, terms.now)),
      deletes_(settings, purges) {
    if (terms.replicated ||
        (settings.new_version_behavior && settings.keep_deleted_cells != keep_deleted::no)) {
        lasting_.emplace(settings, purges, terms.now, terms.older_version_deletes);
    }
}

void retention::start_row(std::string_view row) {
    deletes_.start_row(row);
    if (lasting_) {
        lasting_->start_row(row);
    }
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
        if (lasting_) {
            lasting_->start_column();
        }
    }
    // What survives there depends on every write, so it takes them all to tell.
    if (settings_.new_version_behavior && !terms_.complete_through) {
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
    if (has_expired(candidate, terms_.now)) {
        if (!keeps_one_version(settings_)) {
            return std::nullopt;
        }
        // It goes on hiding what it overwrote.
        return keep({.qualifier = candidate.qualifier,
                     .stamp = candidate.stamp,
                     .type = cell_type::burial,
                     .sequence = candidate.sequence});
    }
    if (settings_.new_version_behavior && lasting_) {
        // Deleted cells that are kept must not crowd out live ones.
        const bool lives = !lasting_->masks(candidate);
        return deletes_.check(candidate) == masking::none || lives ? std::optional(candidate)
                                                                   : std::nullopt;
    }
    // HBase looks at the family's markers first, which decides whether later markers are kept.
    const masking masked = column_deleted_ && !deletes_.masks_family_version(candidate)
                               ? masking::rest_of_column
                               : deletes_.check(candidate);
    column_closed_ = masked == masking::rest_of_column;
    return masked == masking::none && keeps_version(candidate) ? std::optional(candidate)
                                                               : std::nullopt;
}

bool retention::keeps_marker(const cell& marker) {
    if (lasting_) {
        lasting_->add_marker(marker);
    }
    const bool complete = terms_.complete_through.has_value();
    if (marker.type == cell_type::burial) {
        deletes_.add_marker(marker);
        return !complete;
    }
    const bool purged = complete && deletes_.reach(marker) <= *terms_.complete_through;
    const bool keeps_deleted = settings_.keep_deleted_cells == keep_deleted::yes ||
                               (settings_.keep_deleted_cells == keep_deleted::until_expired &&
                                marker.stamp >= oldest_unexpired_);
    if (purged || !keeps_deleted) {
        column_deleted_ |= deletes_.add_marker(marker);
    }
    if (purged) {
        return false;
    }
    // Once the column has more than its minimum, nothing expired is kept for the marker to mask.
    column_closed_ |= complete && !lasting_ && marker.stamp < oldest_unexpired_ &&
                      versions_ > settings_.min_versions;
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
    const bool may_be_read = lasting_ && lasting_->may_be_read(candidate);
    const std::pair version(candidate.stamp, candidate.type);
    if (version == last_kept_) {
        return may_be_read;
    }
    last_kept_ = version;
    ++versions_;
    const bool surplus =
        versions_ > settings_.max_versions ||
        (versions_ > settings_.min_versions && candidate.stamp < oldest_unexpired_);
    // Among copies, the markers under a surplus version stay too: they mask later writes.
    column_closed_ = surplus && (!lasting_ || lasting_->column_deleted());
    return !surplus || may_be_read;
}

} // namespace troupe
