#include "persistence/segment/segment_cursor.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "persistence/segment/block_lookups.hpp"

namespace troupe {

namespace {

/// A move changes nothing until it has its block, so a stalled one is simply made again.
class segment_cursor final : public cursor {
public:
    segment_cursor(const segment_slice& slice, const family_schema& family, const sequence& mark,
                   block_supply& supply)
        : cursor(family.name, slice.loaded_at), slice_(slice), source_(*slice.source), mark_(mark),
          supply_(supply), partial_(slice.is_partial()),
          cache_blocks_(family.settings.cache_blocks) {}

    void find_row(const sought_row& row) override {
        leave_rows();
        const std::optional<std::uint32_t> number = locate(row);
        if (!number || is_hidden() || (partial_ && !slice_.range.contains(row.key))) {
            return;
        }
        if (!enter_block(*number)) {
            stalled_ = [this, key = std::string(row.key)] { find_row(sought_row(key)); };
        } else if (const auto found = block_->find(row.key, row.hash, next_room())) {
            land_on_row(*found);
        }
    }

    void seek_row(std::string_view key) override {
        key = std::max<std::string_view>(key, slice_.range.start);
        if (key > source_.index().last_row || is_hidden()) {
            leave_rows();
            return;
        }
        if (!enter_block(source_.block_for(key))) {
            stalled_ = [this, copy = std::string(key)] { seek_row(copy); };
            return;
        }
        block_->prefetch_offsets();
        piece_number_ = block_->count_leading([key](const piece& at) { return at.row < key; });
        if (piece_number_ == block_->piece_count()) {
            first_row_of_next_block();
        } else {
            land_on_row(block_->offset_of(piece_number_));
        }
    }

    void seek_row_before(std::string_view key) override {
        const std::string& end = slice_.range.end;
        if (key.empty() || (!end.empty() && end < key)) {
            key = end;
        }
        const std::uint32_t blocks =
            key.empty() ? source_.block_count() : source_.blocks_before(key);
        if (blocks == 0 || is_hidden()) {
            leave_rows();
            return;
        }
        if (!enter_block(blocks - 1)) {
            stalled_ = [this, copy = std::string(key)] { seek_row_before(copy); };
            return;
        }
        land_on_row_before(
            block_->count_leading([key](const piece& at) { return key.empty() || at.row < key; }));
    }

    void next_row() override {
        if (piece_.continued) {
            seek_row(std::string(row_) + '\0');
        } else if (const auto offset = block_->offset_after(piece_)) {
            block_->prefetch_piece(++piece_number_ + prefetch_distance);
            if (std::exchange(has_walked_, false)) {
                prefetch_cells_after(*offset);
            }
            land_on_row(*offset);
        } else {
            first_row_of_next_block();
        }
    }

    void previous_row() override {
        if (piece_.continuation || piece_number_ == 0) {
            seek_row_before(row_);
        } else {
            block_->prefetch_piece(piece_number_ - prefetch_distance);
            land_on_row_before(piece_number_);
        }
    }

    void next_cell() override {
        has_walked_ = true;
        if (!next_in_run() && !next_piece_of_row()) {
            stalled_ = [this] { next_cell(); };
        }
    }

    void seek_column(std::string_view qualifier, bool after) override {
        has_walked_ = true;
        // The usual request is to leave the current column, and one comparison is then spared.
        if (after && on_cell_ && qualifier.data() == current_.qualifier.data() &&
            qualifier.size() == current_.qualifier.size()) {
            next_in_run();
        }
        while (on_cell_ && precedes(current_.qualifier, qualifier, after)) {
            if (!next_in_run() && !jump_towards_column(qualifier, after)) {
                stalled_ = [this, copy = std::string(qualifier), after] {
                    seek_column(copy, after);
                };
                return;
            }
        }
    }

    void resume() override {
        if (const auto move = std::exchange(stalled_, nullptr)) {
            move();
        }
    }

    void release() override {
        block_.reset();
        stalled_ = nullptr;
    }

private:
    static constexpr std::uint32_t prefetch_distance = 12;

    bool is_hidden() const {
        return implied_sequence() > mark_;
    }

    /// A reader that walks a row's cells would miss the cache at each. The rows that follow are
    /// taken to be like the last.
    void prefetch_cells_after(std::uint32_t offset) const {
        const std::size_t size = piece_.cells.bytes.size();
        const std::string_view rest = block_->bytes().substr(offset);
        if (size > 128 && rest.size() > 2 * size) {
            prefetch(&rest[2 * size], size + 64);
        }
    }

    std::optional<std::uint32_t> locate(const sought_row& row) const {
        if (!row.blocks) {
            return source_.locate(row.key, row.hash);
        }
        const auto found = std::ranges::find(*row.blocks, &source_, &block_address::source);
        return found == row.blocks->end() ? std::nullopt : std::optional(found->number);
    }

    /// A filter's hint moves the cursor while cells of the row that it leaves are still in use.
    folding::piece_buffer& next_room() {
        room_ = 1 - room_;
        return rooms_[room_];
    }

    void land_on_piece(std::uint32_t offset) {
        land_on_piece(block_->piece_at(offset, next_room()));
    }

    void land_on_piece(const piece& found) {
        piece_ = found;
        row_ = found.row;
        const bool is_part = found.continued || found.continuation;
        plain_piece_ = is_part && found.cells.plain ? &piece_.cells : nullptr;
        enter_run(found.cells.bytes);
    }

    /// Flat, since a piece that is passed through memory stalls the processor.
    [[gnu::flatten]] void land_on_row(std::uint32_t offset) {
        land_on_row(block_->piece_at(offset, next_room()));
    }

    void land_on_row(const piece& found) {
        land_on_piece(found);
        on_row_ = true;
        whole_row_ = {found.cells.bytes, found.cells.count, found.cells.plain && !found.continued};
        if (partial_ && !slice_.range.contains(row_)) {
            leave_rows();
        }
    }

    void land_on_row_before(std::uint32_t piece_number) {
        piece_number_ = piece_number - 1;
        land_on_row(block_->offset_of(piece_number_));
        if (on_row_ && piece_.continuation) {
            seek_row(row_);
        }
    }

    void first_row_of_next_block() {
        if (block_number_ + 1 == source_.block_count()) {
            leave_rows();
        } else if (enter_block(block_number_ + 1)) {
            piece_number_ = 0;
            for (std::uint32_t ahead = 1; ahead <= prefetch_distance; ++ahead) {
                block_->prefetch_piece(ahead);
            }
            if (block_number_ + 2 < source_.block_count()) {
                source_.shelf().prefetch_block(block_number_ + 2);
                if (const block_ptr next = source_.shelf().find(block_number_ + 1)) {
                    next->prefetch_offsets();
                }
            }
            land_on_row(0);
        } else {
            stalled_ = [this] { first_row_of_next_block(); };
        }
    }

    /// At the end of a piece. False if it stalled.
    bool next_piece_of_row() {
        if (!piece_.continued) {
            on_cell_ = false;
        } else if (const auto offset = block_->offset_after(piece_)) {
            ++piece_number_;
            land_on_piece(*offset);
        } else if (enter_block(block_number_ + 1)) {
            piece_number_ = 0;
            land_on_piece(0);
        } else {
            return false;
        }
        return true;
    }

    /// At the end of a piece: on to the last that begins before the column, or else to the next.
    bool jump_towards_column(std::string_view qualifier, bool after) {
        if (!piece_.continued) {
            return next_piece_of_row();
        }
        const std::string_view row = row_;
        const auto begins_before = [&](std::string_view first_row, const auto& first_qualifier) {
            return first_row != row
                       ? first_row < row
                       : !first_qualifier || precedes(*first_qualifier, qualifier, after);
        };
        const auto& blocks = source_.index().blocks;
        const auto later = std::partition_point(
            blocks.begin() + block_number_ + 1, blocks.end(), [&](const block_entry& entry) {
                return begins_before(entry.first_row, entry.first_qualifier);
            });
        if (!enter_block(static_cast<std::uint32_t>(later - blocks.begin() - 1))) {
            return false;
        }
        const std::uint32_t pieces = block_->count_leading(
            [&](const piece& at) { return begins_before(at.row, at.first_qualifier()); });
        const piece last = block_->piece_at(block_->offset_of(pieces - 1), next_room());
        if (last.cells.bytes.data() == piece_.cells.bytes.data()) {
            return next_piece_of_row();
        }
        piece_number_ = pieces - 1;
        land_on_piece(last);
        return true;
    }

    /// False if the block is not in memory; it is then ordered.
    bool enter_block(std::uint32_t number) {
        if (block_ && number == block_number_) {
            return true;
        }
        const int step = static_cast<int>(number - block_number_);
        const std::uint32_t streak = block_ && std::abs(step) == 1 ? streak_ + 1 : 0;
        block_ptr found;
        if (supply_.fetched != nullptr) {
            found = supply_.fetched->find(source_.id(), number, !supply_.single_row);
        }
        if (!found) {
            found = source_.shelf().find(number);
            ++(found ? block_lookups.hits : block_lookups.misses);
        }
        if (!found) {
            order_blocks(number, step, streak);
            return false;
        }
        if (block_) {
            supply_.passed.push_back(std::move(block_));
        }
        block_ = std::move(found);
        block_number_ = number;
        streak_ = streak;
        return true;
    }

    /// Reads ahead by as many blocks as the cursor has just passed in a line. A get starts again
    /// after each order, so only the end of its row bounds that doubling.
    void order_blocks(std::uint32_t number, int step, std::uint32_t streak) {
        constexpr std::size_t most_bytes_ahead = 512 << 10;
        const auto& blocks = source_.index().blocks;
        std::size_t bytes = 0;
        for (std::uint32_t left = std::max(streak, 1U); left > 0; --left) {
            supply_.missing.items.push_back(
                {slice_.source, number, supply_.cache_blocks, cache_blocks_});
            bytes += blocks[number].size;
            number += step;
            if (left == 1 || number >= blocks.size() ||
                (supply_.single_row ? blocks[number].first_row != row_
                                    : bytes >= most_bytes_ahead)) {
                break;
            }
        }
    }

    const segment_slice& slice_;
    const segment& source_;
    const sequence& mark_;
    block_supply& supply_;
    bool partial_;
    bool cache_blocks_;

    block_ptr block_;
    std::uint32_t block_number_ = 0;
    std::uint32_t piece_number_ = 0; ///< Not kept after `find_row`, which has no use for it.
    std::uint32_t streak_ = 0;
    bool has_walked_ = false; ///< Within the current row.
    piece piece_;
    std::function<void()> stalled_;
    std::size_t room_ = 0;
    std::array<folding::piece_buffer, 2> rooms_;
};

} // namespace

std::unique_ptr<cursor> make_segment_cursor(const segment_slice& slice, const family_schema& family,
                                            const sequence& mark, block_supply& supply) {
    return std::make_unique<segment_cursor>(slice, family, mark, supply);
}

} // namespace troupe
