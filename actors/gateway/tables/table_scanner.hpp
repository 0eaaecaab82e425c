// A scan of a table, forward or reversed, region after region. It goes on by key after a split, a
// move or a long pause. Dropping the last reference, on any thread, closes it.
#pragma once

#include <cstdint>
#include <vector>

#include "actors/runtime/event_loop.hpp"
#include "protocol/model/request.hpp"

namespace troupe {

struct scanned_rows {
    std::vector<row_list> pages; ///< In the scan's order. None is empty.
    std::uint64_t count = 0;     ///< Counts each piece of a row.
    std::uint64_t bytes = 0;
    bool ended = false; ///< No row follows. If false, there may still be none.
};

struct scan_portion {
    std::uint64_t max_rows = unlimited; ///< Counts each piece of a row.
    /// It ends with the page that reaches this size, so 1 asks for whatever comes first.
    std::uint64_t max_bytes = 1 << 20;
};

class table_scanner {
public:
    virtual ~table_scanner() = default;

    /// From any loop, on which `reply` then runs. Gives fewer rows than asked for only at the end
    /// or at `max_bytes`. Several reads are answered in order. After an error no row is lost, and
    /// another read tries again.
    virtual void read(event_loop& from, scan_portion wanted, callback<scanned_rows> reply) = 0;
};

} // namespace troupe
