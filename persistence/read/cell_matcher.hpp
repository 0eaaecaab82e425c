// Decides, cell by cell, what a query returns from one family of a row, and where to look next:
// deletes, expiry, time range, columns, versions, then the filter, in HBase's order.
#pragma once

#include <cstdint>
#include <string>

#include "persistence/read/delete_tracker.hpp"
#include "persistence/read/row_filter.hpp"
#include "persistence/read/store_view.hpp"
#include "protocol/model/query.hpp"

namespace troupe {

enum class cell_move : std::uint8_t {
    next_cell,
    next_family_marker,
    next_column,
    wanted_column,
    hinted_column,
    follow_hint,
    end_of_row,
};

struct cell_decision {
    bool include = false;
    cell_move move = cell_move::next_cell;
};

class cell_matcher {
public:
    /// The arguments must outlive it.
    cell_matcher(const family_view& view, const sequence& mark)
        : family_(*view.family), deletes_(family_.settings, view.purges, mark) {}

    /// The arguments must outlive the read. `selection` is null for the whole family.
    void start_read(const query& asked, const family_selection* selection, row_filter* filter,
                    stamp now);

    /// The key must last until the next row.
    void start_row(std::string_view row) {
        deletes_.start_row(row);
        in_column_ = false;
        hinted_.clear();
        if (columns_ != nullptr) {
            wanted_ = columns_->begin();
        }
    }

    /// Whether the query returns every cell of a plain run, the filter aside.
    bool passes_plain_runs() const {
        return passes_plain_runs_;
    }

    /// For a plain run within a row that starts with this cell: whether the cells before it have
    /// no bearing on it.
    bool starts_afresh(const cell& first) const {
        return !deletes_.may_mask_any_column() && hinted_.empty() && !first.qualifier.empty() &&
               (!in_column_ || !same_bytes(first.qualifier, column_));
    }

    /// The bytes of the current column's cells must last, or `detach` be called before they go.
    cell_decision match(std::string_view row, const cell& candidate);

    /// The same for a row that is one plain run, where often only the filter has a say.
    cell_decision match_plain(std::string_view row, const cell& candidate);

    /// After `cell_move::wanted_column`.
    std::string_view wanted_column() const {
        return *wanted_;
    }

    /// From the column with the empty name: jumps to this one once the family's markers are read.
    void jump_after_markers(std::string_view qualifier) {
        hinted_ = qualifier;
        column_closed_ = true;
    }

    /// After `cell_move::hinted_column`.
    std::string_view hinted_column() const {
        return hinted_;
    }

    void detach() {
        if (in_column_) {
            detached_column_ = std::string(column_);
            column_ = detached_column_;
        }
    }

private:
    bool start_column(std::string_view qualifier);
    bool is_hidden_by_order(const cell& candidate);
    cell_decision match_marker(const cell& marker);
    cell_decision match_version(std::string_view row, const cell& candidate);
    cell_decision ask_filter(std::string_view row, const cell& candidate, bool last);
    cell_decision leave_column(bool include = false);

    const family_schema& family_;
    delete_tracker deletes_;

    const std::set<std::string, std::less<>>* columns_ = nullptr;
    row_filter* filter_ = nullptr;
    time_range time_;
    stamp now_{};
    stamp oldest_unexpired_{};
    std::uint32_t versions_to_check_ = 1;
    std::uint32_t versions_to_return_ = 1;
    bool raw_ = false;
    bool portable_ = false;
    bool one_version_ = false;
    bool passes_plain_runs_ = false;

    std::set<std::string, std::less<>>::const_iterator wanted_;
    std::string_view column_;
    std::string detached_column_;
    std::string hinted_;
    bool in_column_ = false;
    bool column_closed_ = false; ///< Only family markers are still of interest in it.
    std::uint32_t checked_ = 0;
    std::uint32_t returned_ = 0;
    std::pair<stamp, cell_type> last_checked_;
};

} // namespace troupe
