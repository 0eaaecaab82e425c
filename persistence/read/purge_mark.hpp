// The point in a region's history at which delete markers stop masking later writes. Reads heed it
// whether or not the markers are still there, so each copy may drop them in its own time.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "protocol/model/bytes.hpp"
#include "protocol/model/cell.hpp"

namespace troupe {

struct purge_mark {
    family_id family{};
    key_range rows;    ///< Merged regions numbered their writes apart.
    sequence logged{}; ///< Its own entry. Reads from before it do not heed it.
    /// The markers written up to here mask nothing that was written after.
    sequence through{};
    stamp below = latest_stamp; ///< It spares the markers at this stamp or a later one.

    bool covers(std::string_view row, const cell& marker) const {
        return marker.sequence <= through && marker.stamp < below && rows.contains(row);
    }

    bool operator==(const purge_mark&) const = default;
};

using purge_list = std::vector<purge_mark>;

/// For the log, the manifest and other copies.
std::string encode_purges(const purge_list& marks);

/// Throws `error` (invalid_argument) if the bytes are malformed.
purge_list decode_purges(std::string_view encoded);

} // namespace troupe
