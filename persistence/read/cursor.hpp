// A position in one memstore or segment: on a row, and on a cell of that row.
#pragma once

#include <cstdint>
#include <string_view>

#include "persistence/read/sought_row.hpp"

namespace troupe {

/// A move that needs a block which is not in memory leaves the cursor stalled, and says so in its
/// `block_supply`. Nothing but `resume` may be called until the supply is no longer stalled.
class cursor {
public:
    virtual ~cursor() = default;

    // Moves between rows. Each lands on the row's first cell.

    /// To exactly this row, or off all rows. No other move between rows may follow it.
    virtual void find_row(const sought_row& row) = 0;
    /// To the first row at or after `key`.
    virtual void seek_row(std::string_view key) = 0;
    /// To the last row before `key`, or the last of all if `key` is empty.
    virtual void seek_row_before(std::string_view key) = 0;
    virtual void next_row() = 0;
    virtual void previous_row() = 0;

    // Moves within the row, while it has a current cell.

    virtual void next_cell() = 0;
    /// Forward to the first cell of this column or a later one; if `after`, only a later one.
    virtual void seek_column(std::string_view qualifier, bool after) = 0;

    /// In the column with the empty name: forward, passing no marker that deletes the family.
    virtual void next_possible_family_marker() {
        next_cell();
    }

    /// Tries the stalled move again, if there is one.
    virtual void resume() {}

    /// Lets go of what the position holds.
    virtual void release() {}

    bool on_row() const {
        return on_row_;
    }

    std::string_view row() const {
        return row_;
    }

    /// Null past the row's last cell.
    const cell* current() const {
        return on_cell_ ? &current_ : nullptr;
    }

    /// All of the row's cells here, if its `plain` is set.
    const cell_run& whole_row() const {
        return whole_row_;
    }

    /// The piece of a wide row that begins with the current cell, if it is a plain run.
    const cell_run* plain_piece() const {
        return plain_piece_;
    }

    /// On to the last cell of that piece.
    void cross_piece() {
        while (next_in_run()) {
        }
        plain_piece_ = nullptr;
    }

    /// The sequence of the cells here that state none.
    sequence implied_sequence() const {
        return implied_;
    }

protected:
    explicit cursor(std::string_view family, sequence implied = {})
        : current_{.family = family}, implied_(implied) {}

    void leave_rows() {
        on_row_ = on_cell_ = false;
    }

    /// Lands on the first cell of a run.
    void enter_run(std::string_view bytes) {
        in_ = trusted_reader(bytes.data());
        run_end_ = bytes.data() + bytes.size();
        current_.stamp = latest_stamp;
        current_.sequence = implied_;
        on_cell_ = true;
        packing::read(in_, current_);
    }

    bool next_in_run() {
        if (in_.position() == run_end_) {
            return false;
        }
        plain_piece_ = nullptr;
        packing::read(in_, current_);
        return true;
    }

    static bool precedes(std::string_view qualifier, std::string_view target, bool after) {
        return compare_bytes(qualifier, target) < (after ? 1 : 0);
    }

    bool on_row_ = false;
    bool on_cell_ = false;
    std::string_view row_;
    cell current_;
    cell_run whole_row_;
    const cell_run* plain_piece_ = nullptr;

private:
    sequence implied_;
    trusted_reader in_{nullptr};
    const char* run_end_ = nullptr;
};

} // namespace troupe
