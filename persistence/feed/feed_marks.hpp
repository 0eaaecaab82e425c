// How far each peer has come in a region's changes, and how far they have been dropped. A mark
// states a fact that stays true, so two sets of them merge by taking the greater.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "protocol/model/feed_position.hpp"

namespace troupe {

struct feed_marks {
    feed_position dropped;
    stamp dropped_until{};                ///< The time of the latest change that was dropped.
    std::map<stamp, feed_position> peers; ///< By when they were added.

    /// Empty if there are none. Several, one after another, can be merged as one.
    std::string encode() const;

    /// Takes what the encoded marks say of these rows.
    void merge(std::string_view encoded, const key_range& rows);
};

} // namespace troupe
