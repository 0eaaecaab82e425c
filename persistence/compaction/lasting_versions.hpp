// Which versions a read of a column's newest can still reach, now or once others have expired.
// Every copy of a region keeps these, so all give the same answer whatever else each has trimmed.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "persistence/read/delete_tracker.hpp"

namespace troupe {

/// Takes the cells of a row in order.
class lasting_versions {
public:
    /// The settings and the purges must outlive it. Puts up to `doubted` may be masked by version
    /// markers that it is not given.
    lasting_versions(const family_settings& settings, std::span<const purge_mark> purges, stamp now,
                     stamp doubted)
        : settings_(settings), purges_(purges), oldest_unexpired_(oldest_unexpired(settings, now)),
          doubted_(doubted), deletes_(settings, purges) {}

    void start_row(std::string_view row) {
        deletes_.start_row(row);
    }

    void start_column();

    void add_marker(const cell& marker) {
        column_deleted_ |= deletes_.add_marker(marker);
    }

    /// Whether a marker masks all that follows in the column, and whatever is written there.
    bool column_deleted() const {
        return column_deleted_;
    }

    bool masks(const cell& put) {
        return column_deleted_ || deletes_.check(put) != masking::none;
    }

    bool may_be_read(const cell& put);

private:
    bool is_outlived(const cell& put, std::uint64_t expiry);

    const family_settings& settings_;
    std::span<const purge_mark> purges_;
    stamp oldest_unexpired_;
    stamp doubted_;
    delete_tracker deletes_;

    bool column_deleted_ = false;
    stamp last_version_{};
    std::uint64_t last_expiry_ = 0;

    /// Of the newer versions that surely count, latest first, and the first written of them.
    std::vector<std::uint64_t> expiries_;
    sequence first_written_{};
};

} // namespace troupe
