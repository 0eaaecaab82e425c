// What a snapshot's region consists of, in terms that mean the same outside its node.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "persistence/read/purge_mark.hpp"

namespace troupe {

/// Files with the same identity have the same bytes.
struct segment_identity {
    std::uint64_t fingerprint = 0;
    std::uint64_t size = 0;

    auto operator<=>(const segment_identity&) const = default;
};

struct listed_segment {
    segment_identity identity;
    family_id family{};
    key_range range;      ///< The rows of the segment that count.
    sequence loaded_at{}; ///< If it was loaded, the sequence of its cells.

    bool operator==(const listed_segment&) const = default;
};

struct segment_listing {
    std::vector<listed_segment> segments; ///< Each family's oldest first.
    purge_list purges;

    std::string encode() const;

    /// Throws `error` (invalid_argument) if the bytes are malformed.
    static segment_listing decode(std::string_view bytes);

    bool operator==(const segment_listing&) const = default;
};

} // namespace troupe
