#include "persistence/read/reader.hpp"

#include <algorithm>
#include <utility>

#include "protocol/model/error.hpp"
#include "protocol/model/short_bytes.hpp"

namespace troupe {

reader::reader(store_view_ptr view) {
    bind(std::move(view));
}

reader::~reader() = default;

void reader::bind(store_view_ptr view) {
    families_.clear();
    view_ = std::move(view);
    for (const family_view& family : view_->families) {
        families_.push_back(std::make_unique<family_read>(family, at_.mark, supply_));
    }
}

void reader::open(const sought_row& row, const query& asked, read_point at,
                  fetched_blocks* fetched) {
    supply_.single_row = true;
    reversed_ = may_jump_ = false;
    start(asked, at, fetched);
    rows_left_ = 1;
    page_.start_read(unlimited, false);
    for (family_read* family : selected_) {
        family->cells.find_row(row);
    }
}

void reader::open(const scan& asked, const key_range& within, read_point at,
                  fetched_blocks* fetched) {
    supply_.single_row = false;
    reversed_ = asked.reversed;
    may_jump_ = !asked.visits_every_row;
    start(asked.query, at, fetched);
    if (asked.batch == 0 || (judges_rows_ && asked.batch != unlimited)) {
        throw error(error_code::invalid_argument,
                    asked.batch == 0 ? "a scan's batch must be at least 1"
                                     : "a scan with a filter that judges whole rows cannot have a "
                                       "batch; remove one of them");
    }
    range_ = asked.range().intersection(within);
    rows_left_ = asked.limit;
    page_.start_read(asked.batch, asked.allow_partial && !judges_rows_);
    for (family_read* family : selected_) {
        family->cells.start(range_, reversed_);
    }
}

void reader::start(const query& asked, read_point at, fetched_blocks* fetched) {
    at_ = at;
    query_ = &asked;
    supply_.fetched = fetched;
    supply_.cache_blocks = asked.cache_blocks;
    must_resume_ = in_row_ = false;
    row_.clear();
    filter_ = asked.filter ? make_row_filter(*asked.filter, reversed_) : nullptr;
    judges_rows_ = filter_ && filter_->judges_rows();
    for (const auto& [name, selection] : asked.families) {
        if (view_->schema->find_family(name) == nullptr) {
            throw_family_not_found(*view_->schema, name);
        }
        if (asked.raw && !selection.qualifiers.empty()) {
            throw error(error_code::invalid_argument,
                        "Cannot specify any column for a raw scan; name whole families");
        }
    }
    select_families();
    if (filter_) {
        filter_->start_row();
    }
}

void reader::select_families() {
    selected_.clear();
    for (const auto& family : families_) {
        const auto named = query_->families.find(family->name);
        const bool is_named = named != query_->families.end();
        if (is_named || query_->families.empty()) {
            family->matcher.start_read(*query_, is_named ? &named->second : nullptr, filter_.get(),
                                       at_.now);
            family->closed = false;
            selected_.push_back(family.get());
        }
    }
}

void reader::close() {
    for (family_read* family : selected_) {
        family->cells.release();
    }
    supply_.passed.clear();
    supply_.missing.items.clear();
    filter_.reset();
    held_.reset();
    gathered_ = std::vector<cell>(); // Gives up the room that a wide row took.
}

bool reader::move_to(store_view_ptr view, sequence mark) {
    if (in_row_ || view->schema != view_->schema ||
        std::ranges::any_of(selected_, &family_read::closed)) {
        return false;
    }
    if (!row_.empty()) {
        range_ = range_.intersection(reversed_ ? key_range{{}, row_} : key_range{row_ + '\0', {}});
    }
    supply_.missing.items.clear();
    at_.mark = mark;
    bind(std::move(view));
    select_families();
    for (family_read* family : selected_) {
        family->cells.start(range_, reversed_);
    }
    return true;
}

void reader::start_page(row_sink& sink, const page_limits& limits) {
    page_.start_page(sink, limits);
    one_cell_is_enough_ = !sink.reads_cells() && !filter_;
    counts_ = {};
}

bool reader::cut_page() {
    if (page_.in_piece() && !page_.allows_partial()) {
        return false;
    }
    page_.end_piece(true);
    return true;
}

block_order reader::take_order() {
    must_resume_ = true;
    return std::exchange(supply_.missing, {});
}

read_status reader::run(std::uint64_t work) {
    work_left_ = static_cast<std::int64_t>(std::min(work, unlimited / 2));
    if (!held_ && gathered_.empty() && !supply_.passed.empty()) {
        if (in_row_ && in_family_) {
            in_row_families_[family_number_]->matcher.detach();
        }
        supply_.passed.clear();
    }
    if (std::exchange(must_resume_, false)) {
        for (family_read* family : selected_) {
            family->cells.resume();
        }
    }
    for (;;) {
        if (const auto stop = in_row_ ? read_row() : enter_row()) {
            return *stop;
        }
    }
}

std::optional<read_status> reader::enter_row() {
    if (rows_left_ == 0) {
        return read_status::limit_reached;
    }
    if (filter_ && filter_->finished()) {
        return read_status::filter_finished;
    }
    if (supply_.stalled()) {
        return read_status::needs_blocks;
    }
    const std::string_view nearest = gather_row();
    if (nearest.empty()) {
        return read_status::range_ended;
    }
    if (page_.is_full()) {
        return read_status::page_full;
    }
    if (work_left_ <= 0) {
        return read_status::paused;
    }
    supply_.passed.clear();
    if (selected_.size() == 1 && !supply_.single_row && !filter_ &&
        copy_plain_rows(*selected_[0], nearest)) {
        return std::nullopt;
    }
    note_row(nearest);
    if (filter_ && filter_->rejects_key(row_)) {
        ++counts_.filtered;
        const auto next = may_jump_ ? filter_->next_possible_row(row_) : std::nullopt;
        if (next && (reversed_ ? *next < row_ : *next > row_)) {
            in_row_families_.clear();
            for (family_read* family : selected_) {
                family->cells.skip_to(*next);
            }
        }
        if (filter_->finished()) {
            return read_status::filter_finished;
        }
        leave_row();
        return std::nullopt;
    }
    in_row_ = true;
    gathers_ = judges_rows_ && !std::ranges::all_of(in_row_families_, [this](const auto* family) {
                   return filter_->takes_family(family->name);
               });
    row_has_cells_ = in_family_ = false;
    family_number_ = 0;
    return std::nullopt;
}

/// Finds the nearest row in any family. Empty past the end of the range.
std::string_view reader::gather_row() {
    in_row_families_.clear();
    std::string_view nearest;
    for (family_read* family : selected_) {
        const cursor* source = family->closed ? nullptr : family->cells.enter_next_row();
        if (source == nullptr) {
            continue;
        }
        const int order = in_row_families_.empty() ? 0 : source->row().compare(nearest);
        if (reversed_ ? order > 0 : order < 0) {
            in_row_families_.clear();
        } else if (order != 0) {
            continue;
        }
        nearest = source->row();
        in_row_families_.push_back(family);
    }
    return !supply_.single_row && is_beyond_range(nearest) ? std::string_view() : nearest;
}

bool reader::is_beyond_range(std::string_view row) const {
    return reversed_ ? row < range_.start : !range_.end.empty() && row >= range_.end;
}

void reader::note_row(std::string_view row) {
    if (row_.size() != row.size()) {
        row_.resize(row.size());
    }
    copy_bytes(row_.data(), row);
    --work_left_;
    ++counts_.scanned;
}

/// Whether nothing in the query could change the run, which may be null.
bool reader::copies_whole(const family_read& family, const cell_run* run) const {
    return run != nullptr && family.matcher.passes_plain_runs() && query_->family_offset == 0 &&
           query_->family_limit >= run->count &&
           (!filter_ || (!gathers_ && filter_->takes_family(family.name)));
}

/// A scan of one family goes from one such row to the next in this loop. False if it copied none.
bool reader::copy_plain_rows(family_read& family, std::string_view first) {
    bool copied = false;
    for (std::string_view row = first;;) {
        const cell_run* run = family.cells.plain_row();
        if (!copies_whole(family, run) || !page_.add_row(row, family.name, *run)) {
            return copied;
        }
        copied = true;
        note_row(row);
        family.cells.leave_row();
        if (--rows_left_ == 0 || work_left_ <= 0 || supply_.stalled()) {
            return true;
        }
        const cursor* next = family.cells.enter_next_row();
        if (next == nullptr || is_beyond_range(next->row())) {
            return true;
        }
        row = next->row();
    }
}

std::optional<read_status> reader::read_row() {
    if (held_) {
        if (!page_.make_room()) {
            return read_status::page_full;
        }
        page_.add(row_, *std::exchange(held_, std::nullopt));
    }
    for (; family_number_ < in_row_families_.size(); ++family_number_, in_family_ = false) {
        if (supply_.stalled()) {
            return read_status::needs_blocks;
        }
        if (one_cell_is_enough_ && row_has_cells_) {
            break;
        }
        family_read& family = *in_row_families_[family_number_];
        if (!in_family_) {
            if (query_->family_limit == 0 || read_plain_row(family)) {
                continue;
            }
            in_family_ = true;
            family_cells_ = 0;
            family.matcher.start_row(row_);
        }
        if (const auto stop = read_cells(family)) {
            return stop;
        }
        family.closed = filter_ && filter_->finished();
    }
    if (supply_.stalled()) {
        return read_status::needs_blocks;
    }
    finish_row();
    return std::nullopt;
}

bool reader::read_plain_row(family_read& family) {
    const cell_run* run = family.cells.plain_row();
    if (!copies_whole(family, run) || !page_.add_run(row_, family.name, *run)) {
        return false;
    }
    row_has_cells_ = true;
    return true;
}

/// Goes on to the piece's last cell, which is left to be matched, as its column may go on.
bool reader::copy_plain_piece(family_read& family, const cell& first) {
    const cell_run* run = family.cells.plain_piece();
    if (!copies_whole(family, run) || query_->family_limit != unlimited || one_cell_is_enough_ ||
        !family.matcher.starts_afresh(first) || !page_.add_run(row_, family.name, *run)) {
        return false;
    }
    row_has_cells_ = true;
    work_left_ -= run->count;
    family.cells.cross_piece();
    return true;
}

/// Returns nothing at the end of the family.
std::optional<read_status> reader::read_cells(family_read& family) {
    family_cursor& cells = family.cells;
    const bool plain = cells.plain_row() != nullptr;
    while (const cell* candidate = cells.top()) {
        if (--work_left_ < 0) {
            return read_status::paused;
        }
        if (filter_ && filter_->finished()) {
            break;
        }
        const bool copied = cells.plain_piece() != nullptr && copy_plain_piece(family, *candidate);
        cell_decision decision = plain ? family.matcher.match_plain(row_, *candidate)
                                       : family.matcher.match(row_, *candidate);
        if (decision.include && !copied && !include(*candidate)) {
            decision.move = cell_move::end_of_row;
        }
        bool ended = false;
        switch (decision.move) {
        case cell_move::next_cell:
            cells.next_cell();
            break;
        case cell_move::next_family_marker:
            cells.next_possible_family_marker();
            break;
        case cell_move::next_column:
            plain ? cells.next_cell() : cells.seek_column(candidate->qualifier, true);
            break;
        case cell_move::wanted_column:
            cells.seek_column(family.matcher.wanted_column(), false);
            break;
        case cell_move::hinted_column:
            cells.seek_column(family.matcher.hinted_column(), false);
            break;
        case cell_move::follow_hint:
            ended = !follow_hint(family, *candidate);
            break;
        case cell_move::end_of_row:
            ended = true;
        }
        if (ended && held_) {
            ++family_number_;
            in_family_ = false;
        }
        if (held_) {
            return read_status::page_full;
        }
        if (ended) {
            break;
        }
        if (supply_.stalled()) {
            return read_status::needs_blocks;
        }
    }
    return std::nullopt;
}

/// False if no more is wanted from the family.
bool reader::include(const cell& found) {
    if (++family_cells_ <= query_->family_offset) {
        return true;
    }
    cell shown = found;
    if (filter_) {
        filter_->transform(shown);
    }
    if (gathers_) {
        gathered_.push_back(shown);
    } else {
        row_has_cells_ = true;
        if (page_.make_room()) {
            page_.add(row_, shown);
        } else {
            held_ = shown;
        }
    }
    return !one_cell_is_enough_ && family_cells_ - query_->family_offset < query_->family_limit;
}

/// False if the hint leads out of the family's part of the row.
bool reader::follow_hint(family_read& family, const cell& at) {
    const std::optional<seek_hint> hint = filter_->hint(row_, at);
    const bool same_row = hint && same_bytes(hint->row, row_);
    if (hint && !same_row && (hint->row < row_) == reversed_) {
        if (!supply_.single_row) {
            family.cells.skip_to(hint->row);
        }
        return false;
    }
    const int family_order = same_row ? compare_bytes(hint->family, at.family) : -1;
    if (family_order > 0) {
        return false;
    }
    if (family_order < 0 || compare_bytes(hint->qualifier, at.qualifier) <= 0) {
        family.cells.next_cell();
    } else if (at.qualifier.empty() && !query_->raw) {
        family.matcher.jump_after_markers(hint->qualifier);
        family.cells.next_possible_family_marker();
    } else {
        family.cells.seek_column(hint->qualifier, false);
    }
    return true;
}

void reader::finish_row() {
    if (gathers_) {
        filter_->edit_row(gathered_);
        row_has_cells_ = !gathered_.empty() && !filter_->rejects_row();
        if (row_has_cells_) {
            for (const cell& kept : gathered_) {
                page_.add(row_, kept);
            }
        }
        gathered_.clear();
    } else if (judges_rows_ && row_has_cells_) {
        // It may count the rows.
        ensure(!filter_->rejects_row(), "a filter keeps a row whose families it takes");
    }
    page_.end_piece(false);
    if (row_has_cells_) {
        --rows_left_;
    } else {
        ++counts_.filtered;
    }
    leave_row();
}

void reader::leave_row() {
    in_row_ = false;
    if (supply_.single_row) {
        rows_left_ = 0;
        return;
    }
    for (family_read* family : in_row_families_) {
        family->cells.leave_row();
    }
    if (filter_) {
        filter_->start_row();
    }
}

} // namespace troupe
