// How far a scan has come, by key, so that it can go on in any region and with any scanner.
#pragma once

#include <cstdint>
#include <string>

#include "protocol/model/catalog.hpp"
#include "protocol/model/query.hpp"
#include "protocol/model/row.hpp"

namespace troupe::engine {

class scan_position {
public:
    explicit scan_position(scan request);

    bool finished() const {
        return finished_;
    }

    void finish() {
        finished_ = true;
    }

    /// Whether the scanner is still going over cells that the caller has had.
    bool catching_up() const {
        return skipping_;
    }

    const region_descriptor& next_region(const table_entry& table) const;

    /// What is left of the scan, for a new scanner. It starts over on a row that is half read.
    scan reopen();

    /// Takes a scanner's page, and returns it without what the caller has had already.
    row_list advance(row_list rows);

    void pass_region(const key_range& region);

private:
    /// Counts the row against the limit. False if it lies beyond.
    bool admit(std::string_view key, std::string_view previous_key);

    row_list without_repeats(const row_list& rows);
    cell_list cells_after_last(cell_span cells) const;
    void move_past(const row_view& last);

    scan request_;
    key_range keys_; ///< Those that remain, with a row that is half read.
    std::uint64_t rows_begun_ = 0;
    std::string last_key_;
    cell_list last_cell_;    ///< Without its value. Empty unless a row is half read.
    bool repeating_ = false; ///< This scanner was opened on a row that was half read.
    bool skipping_ = false;  ///< And it has not yet passed `last_cell_`.
    bool finished_ = false;
};

} // namespace troupe::engine
