// A get or a write waits for memory several times in a row. Taking a batch's operations through
// each of those steps together overlaps the waits. It changes no result.
#pragma once

#include <array>
#include <span>

#include <absl/container/inlined_vector.h>

#include "persistence/read/store_view.hpp"
#include "protocol/model/request.hpp"

namespace troupe {

class row_prefetch {
public:
    static constexpr std::size_t most_rows = 16;

    /// Takes the first `most_rows` operations. Their keys must outlive it.
    row_prefetch(const store_view& view, std::span<const operation> operations);
    row_prefetch(const row_prefetch&) = delete;
    row_prefetch& operator=(const row_prefetch&) = delete;

    /// The row of the get at this position, for reading in the same view.
    const sought_row& operator[](std::size_t position) const {
        return rows_[position];
    }

private:
    void find_blocks(const store_view& view, const query* asked, const sought_row& row);
    void load_from_blocks() const;

    std::array<sought_row, most_rows> rows_;
    absl::InlinedVector<block_address, 2 * most_rows> blocks_; ///< In the order of the rows.
};

} // namespace troupe
