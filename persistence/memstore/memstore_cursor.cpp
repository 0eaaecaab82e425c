#include "persistence/memstore/contents.hpp"

namespace troupe {

namespace {

using contents = memstore::contents;

/// The cells of a few runs, in order.
class run_merge {
public:
    void start(const contents::row& row) {
        count_ = 0;
        heads_[count_++] = cell_span(row.first_write.bytes).begin();
        for (const auto* later = row.last_write; later != nullptr; later = later->previous) {
            heads_[count_++] = cell_span(later->run).begin();
        }
        choose();
    }

    /// Null at the end.
    const cell* current() const {
        return count_ == 0 ? nullptr : &*heads_[first_];
    }

    void advance() {
        if (++heads_[first_] == cell_span::end()) {
            heads_[first_] = heads_[--count_];
        }
        choose();
    }

private:
    void choose() {
        first_ = 0;
        for (std::size_t other = 1; other < count_; ++other) {
            first_ = sorts_before(*heads_[other], *heads_[first_]) ? other : first_;
        }
    }

    std::array<cell_span::iterator, contents::most_unindexed_writes> heads_;
    std::size_t count_ = 0;
    std::size_t first_ = 0;
};

class memstore_cursor final : public cursor {
public:
    memstore_cursor(contents& store, std::string_view family, const sequence& mark)
        : cursor(family), store_(store), mark_(mark) {}

    void find_row(const sought_row& row) override {
        const auto entry = store_.by_hash.find(row);
        if (entry == store_.by_hash.end() || !enter_row(*entry->found)) {
            leave_rows();
        }
    }

    void seek_row(std::string_view key) override {
        land_at_or_after(first_at_or_after(key), true);
    }

    void seek_row_before(std::string_view key) override {
        land_before(key.empty() ? store_.in_order().end() : first_at_or_after(key));
    }

    void next_row() override {
        land_at_or_after(std::next(row_place()), row_place_writes_ != store_.writes);
    }

    void previous_row() override {
        land_before(row_place());
    }

    void next_cell() override {
        if (columns_ == nullptr) {
            next_unindexed();
            return;
        }
        refresh_column();
        step();
        skip_unseen();
    }

    void seek_column(std::string_view qualifier, bool after) override {
        if (columns_ == nullptr) {
            while (on_cell_ && precedes(current_.qualifier, qualifier, after)) {
                next_unindexed();
            }
            return;
        }
        if (!on_cell_ || !precedes(current_.qualifier, qualifier, after)) {
            return;
        }
        refresh_column();
        // The next column is the usual answer.
        auto next = std::next(column_);
        if (next != columns_->end() && precedes(next->first, qualifier, after)) {
            next = after ? columns_->upper_bound(qualifier) : columns_->lower_bound(qualifier);
        }
        enter_column(next);
        skip_unseen();
    }

    void next_possible_family_marker() override {
        if (columns_ == nullptr || entered_->has_family_marker) {
            next_cell();
        } else {
            seek_column({}, true);
        }
    }

private:
    using row_iterator = contents::row_set::const_iterator;

    row_iterator first_at_or_after(std::string_view key) const {
        const contents::row wanted{key};
        return store_.in_order().lower_bound(contents::ordered_row(&wanted));
    }

    row_iterator row_place() const {
        return row_place_writes_ == store_.writes ? row_place_ : first_at_or_after(row_);
    }

    bool land_on(row_iterator place) {
        row_place_ = place;
        row_place_writes_ = store_.writes;
        return enter_row(*place->found);
    }

    void land_at_or_after(row_iterator place, bool jumped) {
        for (; place != store_.in_order().end(); ++place, jumped = true) {
            if (land_on(place)) {
                prefetch_after(place, jumped);
                return;
            }
        }
        leave_rows();
    }

    void land_before(row_iterator place) {
        while (place != store_.in_order().begin()) {
            if (land_on(--place)) {
                ahead_ = place;
                return;
            }
        }
        leave_rows();
    }

    /// Rows lie in the order of their arrival, so each step of a scan would miss the cache. The
    /// look-ahead moves one row at a time, and starts again after a jump or a write.
    void prefetch_after(row_iterator place, bool jumped) {
        constexpr int rows_ahead = 8;
        const row_iterator end = store_.in_order().end();
        if (jumped) {
            ahead_ = place;
            lead_ = 1;
        }
        --lead_;
        // The lead grows as the scan goes on, so that a short one loads little that it leaves.
        for (int steps = 0; steps < 2 && lead_ < rows_ahead; ++steps, ++lead_) {
            if (ahead_ != end) {
                ++ahead_;
            }
            if (ahead_ != end) {
                prefetch(ahead_->found, contents::row_head_size);
            }
        }
        if (++place != end) {
            const contents::row& next = *place->found;
            prefetch(next.first_write.bytes.data(), next.first_write.bytes.size());
            prefetch(next.last_write, next.last_write == nullptr ? 0 : 128);
            prefetch(next.columns, next.columns == nullptr ? 0 : 256);
        }
    }

    bool sees(sequence written) const {
        return written <= mark_ && written <= store_.cut.load(std::memory_order_relaxed);
    }

    /// False if all of the row is later than the mark.
    bool enter_row(const contents::row& row) {
        entered_ = &row;
        on_row_ = true;
        row_ = row.key;
        columns_ = row.columns;
        merges_ = columns_ == nullptr && row.last_write != nullptr;
        if (merges_) {
            whole_row_ = {};
            runs_.start(row);
            show_merged();
            return on_cell_;
        }
        if (columns_ == nullptr) {
            whole_row_ = row.first_write;
            enter_run(whole_row_.bytes);
            return sees(current_.sequence);
        }
        whole_row_ = {};
        column_writes_ = store_.writes;
        enter_column(columns_->begin());
        skip_unseen();
        return on_cell_;
    }

    void next_unindexed() {
        if (merges_) {
            runs_.advance();
            show_merged();
        } else {
            on_cell_ = next_in_run();
        }
    }

    void show_merged() {
        while (runs_.current() != nullptr && !sees(runs_.current()->sequence)) {
            runs_.advance();
        }
        on_cell_ = runs_.current() != nullptr;
        if (on_cell_) {
            current_.qualifier = runs_.current()->qualifier;
            show(*runs_.current());
        }
    }

    void enter_column(contents::column_map::const_iterator place) {
        column_ = place;
        on_cell_ = place != columns_->end();
        if (on_cell_) {
            in_rest_ = false;
            current_.qualifier = place->first;
            show(place->second->first);
        }
    }

    void show(const auto& version) {
        current_.value = version.value;
        current_.stamp = version.stamp;
        current_.sequence = version.sequence;
        current_.time_to_live = version.time_to_live;
        current_.type = version.type;
    }

    void step() {
        if (const contents::version_set* rest = column_->second->rest) {
            version_ = in_rest_ ? std::next(version_) : rest->begin();
            in_rest_ = true;
            if (version_ != rest->end()) {
                show(*version_);
                return;
            }
        }
        enter_column(std::next(column_));
    }

    void skip_unseen() {
        while (on_cell_ && !sees(current_.sequence)) {
            step();
        }
    }

    /// Finds the current cell again if there have been writes since the last move.
    void refresh_column() {
        if (column_writes_ == store_.writes) {
            return;
        }
        column_writes_ = store_.writes;
        column_ = columns_->find(current_.qualifier);
        const contents::version shown{{}, current_.stamp, current_.sequence, {}, current_.type};
        in_rest_ = column_->second->first < shown;
        if (in_rest_) {
            version_ = column_->second->rest->find(shown);
        }
    }

    contents& store_;
    const sequence& mark_;

    row_iterator row_place_;
    std::uint64_t row_place_writes_ = 0;
    row_iterator ahead_; ///< The last row prefetched, `lead_` rows on.
    int lead_ = 0;
    const contents::row* entered_ = nullptr;

    bool merges_ = false;
    run_merge runs_;

    const contents::column_map* columns_ = nullptr; ///< Null while the row is read as runs.
    contents::column_map::const_iterator column_;
    contents::version_set::const_iterator version_;
    bool in_rest_ = false;
    std::uint64_t column_writes_ = 0;
};

} // namespace

void memstore::cut_after(sequence last) {
    contents_->cut = std::min(contents_->cut.load(), last);
}

std::unique_ptr<cursor> memstore::make_cursor(std::string_view family, const sequence& mark) const {
    return std::make_unique<memstore_cursor>(*contents_, family, mark);
}

} // namespace troupe
