#include "persistence/compaction/lasting_versions.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace troupe {

void lasting_versions::start_column() {
    deletes_.start_column();
    column_deleted_ = false;
    last_version_ = latest_stamp;
    expiries_.clear();
    first_written_ = delete_tracker::every_write;
}

bool lasting_versions::may_be_read(const cell& put) {
    if (masks(put)) {
        return false;
    }
    const bool mortal = put.time_to_live != cell::forever;
    const std::uint64_t expiry =
        mortal ? static_cast<std::uint64_t>(raw(put.stamp)) + put.time_to_live.count() : unlimited;
    const bool outlived = is_outlived(put, expiry);
    if (std::exchange(last_version_, put.stamp) == put.stamp) {
        // An overwritten value shows again if it lives the longer.
        return std::exchange(last_expiry_, std::max(last_expiry_, expiry)) < expiry && !outlived;
    }
    last_expiry_ = expiry;
    if (!outlived && put.stamp > doubted_) {
        expiries_.insert(std::ranges::upper_bound(expiries_, expiry, std::greater()), expiry);
        first_written_ = std::min(first_written_, put.sequence);
        if (mortal && keeps_one_version(settings_)) {
            deletes_.bury_before(put.sequence);
        }
    }
    return !outlived;
}

bool lasting_versions::is_outlived(const cell& put, std::uint64_t expiry) {
    // A purged marker in an older segment may mask the versions that were counted, and not this.
    if (std::ranges::any_of(purges_, [&](const purge_mark& purge) {
            return first_written_ <= purge.through && purge.through < put.sequence;
        })) {
        expiries_.clear();
        first_written_ = delete_tracker::every_write;
    }
    const std::uint32_t shown =
        put.stamp < oldest_unexpired_ ? settings_.min_versions : settings_.max_versions;
    return shown == 0 || (expiries_.size() >= shown && expiries_[shown - 1] >= expiry);
}

} // namespace troupe
