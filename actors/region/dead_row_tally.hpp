// What deleted rows have cost a region's scans since it was last rid of them.
#pragma once

#include <algorithm>
#include <cstdint>

#include "actors/region/environment.hpp"
#include "persistence/cell_run.hpp"

namespace troupe {

class dead_row_tally {
public:
    void note_write(const cell_run& cells) {
        deletes_ += cells.plain ? 0 : 1;
    }

    /// Rows can be empty to a scan for other reasons, but then there were no deletes.
    void note_scan(std::uint64_t empty_rows) {
        passed_ += std::min(empty_rows, deletes_);
    }

    /// Whether passing them has taken as long as flushing and rewriting the region would.
    bool outweighs(const region_gauges& sizes) const {
        constexpr std::uint64_t rows_for_the_syncs = 500'000;
        constexpr std::uint64_t bytes_for_a_row = 8;
        return passed_ > rows_for_the_syncs &&
               passed_ - rows_for_the_syncs >
                   (sizes.stored_bytes + sizes.unflushed_bytes) / bytes_for_a_row;
    }

private:
    std::uint64_t deletes_ = 0; ///< At most.
    std::uint64_t passed_ = 0;
};

} // namespace troupe
