// Compares a range of keys at both ends, by a checksum of each row: of every version that a read
// returns, with its stamp and its time to live. Markers and what they mask count only by their
// effect, since either end may compact them away.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "cli/copy/site.hpp"
#include "cli/copy/tables.hpp"

namespace troupe::copy {

struct comparison {
    static constexpr std::size_t max_examples = 10;

    // Of the rows that are the same.
    std::uint64_t rows = 0;
    std::uint64_t cells = 0;
    std::uint64_t checksum = 0; ///< The sum of theirs, so it does not depend on regions.

    std::uint64_t changed = 0; ///< Rows that differ, and have been written past the time range.
    std::uint64_t different = 0;
    std::vector<std::string> examples; ///< A line each.

    void merge(const comparison& other);
};

/// `counted` is given the rows read since its last call. What it throws ends the comparison.
comparison compare_range(client_pair& clients, const table_pair& table, const key_range& keys,
                         time_range stamps, const std::function<void(std::uint64_t)>& counted);

} // namespace troupe::copy
