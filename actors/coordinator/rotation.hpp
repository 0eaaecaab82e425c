// A set of regions that is looked through a slice at a time, so that a review has a bounded cost.
#pragma once

#include <algorithm>
#include <set>
#include <vector>

#include "protocol/model/ids.hpp"

namespace troupe {

class rotation {
public:
    void set(region_id region, bool member) {
        if (member) {
            members_.insert(region);
        } else {
            members_.erase(region);
        }
    }

    /// Goes on from where the last slice ended. Gives no region twice.
    std::vector<region_id> next_slice(std::size_t most) {
        std::vector<region_id> slice(std::min(most, members_.size()));
        auto next = members_.upper_bound(last_);
        for (region_id& region : slice) {
            if (next == members_.end()) {
                next = members_.begin();
            }
            last_ = region = *next++;
        }
        return slice;
    }

private:
    std::set<region_id> members_;
    region_id last_{};
};

} // namespace troupe
