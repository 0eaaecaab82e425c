// One family's memstores and segments, merged into one order.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "persistence/read/store_view.hpp"
#include "persistence/segment/block_supply.hpp"

namespace troupe {

/// After any move, the supply must be checked for a stall.
class family_cursor {
public:
    /// The arguments must outlive it.
    family_cursor(const family_view& view, const sequence& mark, block_supply& supply);

    void find_row(const sought_row& row);

    /// To the first row of the range in the direction given.
    void start(const key_range& range, bool reversed);

    /// On to this row or, if there is none, the next beyond it.
    void skip_to(std::string_view row);

    /// Enters the nearest row that any source is on. Null at the end.
    const cursor* enter_next_row() {
        if (last_left_ != nullptr) {
            in_row_.resize(last_left_->on_row() ? 1 : 0, last_left_);
        } else {
            gather_nearest();
        }
        return in_row_.empty() ? nullptr : in_row_.front();
    }

    void leave_row() {
        for (cursor* source : in_row_) {
            reversed_ ? source->previous_row() : source->next_row();
        }
    }

    /// The row's cells, if one source has them all as a plain run.
    const cell_run* plain_row() const {
        return in_row_.size() == 1 && in_row_.front()->whole_row().plain
                   ? &in_row_.front()->whole_row()
                   : nullptr;
    }

    /// If one source has all of the row, as `cursor::plain_piece`.
    const cell_run* plain_piece() const {
        return in_row_.size() == 1 ? in_row_.front()->plain_piece() : nullptr;
    }

    /// The cell that `top` gave becomes the last of that piece.
    void cross_piece() {
        top_->cross_piece();
    }

    /// The first cell that has not been passed; null at the end of the row. Call it before a move.
    const cell* top() {
        const cell* first = nullptr;
        for (cursor* source : in_row_) {
            const cell* candidate = source->current();
            if (candidate != nullptr && (first == nullptr || sorts_before(*candidate, *first))) {
                first = candidate;
                top_ = source;
            }
        }
        return first;
    }

    void next_cell() {
        top_->next_cell();
    }

    void next_possible_family_marker() {
        top_->next_possible_family_marker();
    }

    void seek_column(std::string_view qualifier, bool after) {
        for (cursor* source : in_row_) {
            source->seek_column(qualifier, after);
        }
    }

    void resume();
    void release();

private:
    void gather_nearest();

    std::vector<std::unique_ptr<cursor>> sources_;
    std::vector<cursor*> in_row_;
    cursor* last_left_ = nullptr; ///< Once every other source has run out of rows.
    cursor* top_ = nullptr;
    bool reversed_ = false;
};

} // namespace troupe
