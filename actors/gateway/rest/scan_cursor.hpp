// A place in a scan, to the cell. It holds at most one page of rows, and asks for no more than the
// reader seems to need. One reader at a time may use it, on any loop.
#pragma once

#include <cstdint>
#include <memory>

#include "actors/gateway/tables/table_scanner.hpp"

namespace troupe::rest {

/// How much more a reader will take.
struct scan_quota {
    std::uint64_t rows = unlimited; ///< Counts each piece of a row.
    std::uint64_t cells = unlimited;

    bool is_spent() const {
        return rows == 0 || cells == 0;
    }
};

class scan_cursor : public std::enable_shared_from_this<scan_cursor> {
public:
    explicit scan_cursor(std::shared_ptr<table_scanner> source) : source_(std::move(source)) {}

    /// Whether it holds a cell. If it does not, and has not ended, `fetch`.
    bool has_cells() const {
        return cells_ != cell_span::end();
    }

    bool has_ended() const {
        return held_.ended && !has_cells();
    }

    std::size_t held_bytes() const {
        return held_.bytes;
    }

    /// Replies on `from`, once it has cells or has ended.
    void fetch(event_loop& from, scan_quota wanted, callback<done> reply);

    /// Calls `read(key, cells, max_cells)` with the rest of the present row. That moves the
    /// iterator past one cell or more and returns their number, which is taken from the quota.
    template <class Read>
    void read_row(scan_quota& quota, Read read) {
        const std::uint64_t count = read(row_->key, cells_, quota.cells);
        quota.cells -= count;
        --quota.rows;
        cells_read_ += count;
        if (!has_cells()) {
            ++rows_read_;
            ++row_;
            settle();
        }
    }

private:
    /// Goes on from `row_` to the first row that has cells, or lets go of the pages.
    void settle();

    std::shared_ptr<table_scanner> source_;
    scanned_rows held_;
    std::size_t next_page_ = 0;
    row_list::iterator row_;
    cell_span::iterator cells_;
    std::uint64_t rows_read_ = 0;
    std::uint64_t cells_read_ = 0;
};

} // namespace troupe::rest
