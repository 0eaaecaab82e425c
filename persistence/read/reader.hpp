// The one read path: gets, scans and aggregates over a view. It never blocks. It stops when it
// lacks a block, has filled a page or has done its share of work, and goes on from there.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "persistence/read/cell_matcher.hpp"
#include "persistence/read/family_cursor.hpp"
#include "persistence/read/page_writer.hpp"

namespace troupe {

enum class read_status : std::uint8_t {
    range_ended,
    limit_reached,
    filter_finished,
    page_full,
    paused,
    needs_blocks, ///< Fetch `take_order()` into the read's `fetched_blocks`.
};

/// What a read sees: writes up to `mark`, with expiry judged at `now`.
struct read_point {
    sequence mark{};
    stamp now{};
};

/// Reusable: each `open` starts a new read. Any call may throw `error`, which ends the read.
class reader {
public:
    explicit reader(store_view_ptr view);
    reader(const reader&) = delete;
    reader& operator=(const reader&) = delete;
    ~reader();

    // The query and `fetched`, which may be null, must outlive the read.
    void open(const sought_row& row, const query& asked, read_point at, fetched_blocks* fetched);
    void open(const scan& asked, const key_range& within, read_point at, fetched_blocks* fetched);

    /// The sink must last until the next page starts.
    void start_page(row_sink& sink, const page_limits& limits = {});

    /// Pauses after about `work` cells and rows.
    read_status run(std::uint64_t work = unlimited);

    /// After a pause: ends the page here, unless that would cut a row that must stay whole.
    bool cut_page();

    block_order take_order();

    /// Lets go of blocks and the filter.
    void close();

    /// Moves a scan to a newer view, if it is between rows and the families are the same.
    bool move_to(store_view_ptr view, sequence mark);

    const store_view_ptr& view() const {
        return view_;
    }

    /// The row last entered.
    std::string_view row() const {
        return row_;
    }

    struct counts {
        std::uint64_t scanned = 0;
        std::uint64_t filtered = 0;
    };

    const counts& page_counts() const {
        return counts_;
    }

private:
    struct family_read {
        family_read(const family_view& view, const sequence& mark, block_supply& supply)
            : name(view.family->name), cells(view, mark, supply), matcher(view, mark) {}

        std::string_view name;
        family_cursor cells;
        cell_matcher matcher;
        /// As in HBase, a family is read no further once it has seen the filter finished, though
        /// `ColumnCountGetFilter` starts anew with each row.
        bool closed = false;
    };

    void start(const query& asked, read_point at, fetched_blocks* fetched);
    void select_families();
    void bind(store_view_ptr view);

    std::optional<read_status> enter_row();
    std::string_view gather_row();
    bool is_beyond_range(std::string_view row) const;
    void note_row(std::string_view row);
    bool copies_whole(const family_read& family, const cell_run* run) const;
    bool copy_plain_rows(family_read& family, std::string_view first);
    std::optional<read_status> read_row();
    bool read_plain_row(family_read& family);
    bool copy_plain_piece(family_read& family, const cell& first);
    std::optional<read_status> read_cells(family_read& family);
    bool include(const cell& found);
    bool follow_hint(family_read& family, const cell& at);
    void finish_row();
    void leave_row();

    store_view_ptr view_;
    read_point at_;
    block_supply supply_;
    std::vector<std::unique_ptr<family_read>> families_;

    const query* query_ = nullptr;
    std::unique_ptr<row_filter> filter_;
    bool judges_rows_ = false;
    std::vector<family_read*> selected_;
    key_range range_;
    bool reversed_ = false;
    bool may_jump_ = false; ///< Over rows that the filter is sure to reject.
    std::uint64_t rows_left_ = unlimited;
    bool must_resume_ = false;

    page_writer page_;
    bool one_cell_is_enough_ = false;
    counts counts_;
    std::int64_t work_left_ = 0;

    std::string row_;
    bool in_row_ = false;
    bool row_has_cells_ = false;
    bool gathers_ = false; ///< The filter must see this whole row before any of it is shown.
    std::vector<family_read*> in_row_families_;
    std::size_t family_number_ = 0;
    bool in_family_ = false;
    std::uint64_t family_cells_ = 0;
    std::optional<cell> held_;   ///< Found when the page was already full.
    std::vector<cell> gathered_; ///< While `gathers_`.
};

} // namespace troupe
