// Passes a reader's cells to a sink, and cuts them into pieces and pages by the limits asked for.
#pragma once

#include <cstdint>
#include <string_view>

#include "persistence/read/row_sink.hpp"

namespace troupe {

struct page_limits {
    std::uint64_t rows = unlimited; ///< Counts pieces.
    /// Cells count as they do in HBase, whose clients size pages by its reckoning.
    std::uint64_t bytes = unlimited;
    /// A piece larger than this, as packed, fails the read.
    std::uint64_t piece_bytes = unlimited;
};

class page_writer {
public:
    void start_read(std::uint64_t batch, bool allow_partial) {
        batch_ = batch;
        allow_partial_ = allow_partial;
        in_piece_ = false;
    }

    /// The sink must last until the next page starts.
    void start_page(row_sink& sink, const page_limits& limits) {
        sink_ = &sink;
        limits_ = limits;
        rows_ = bytes_ = 0;
    }

    bool is_full() const {
        return rows_ >= limits_.rows || (bytes_ >= limits_.bytes && rows_ > 0);
    }

    bool in_piece() const {
        return in_piece_;
    }

    bool allows_partial() const {
        return allow_partial_;
    }

    /// Ends the piece if a limit falls before the next cell. False if that fills the page.
    bool make_room() {
        if (in_piece_ && (piece_cells_ >= batch_ || (allow_partial_ && bytes_ >= limits_.bytes))) {
            end_piece(true);
        }
        return in_piece_ || !is_full();
    }

    void add(std::string_view row, const cell& found) {
        const std::uint64_t size = found.qualifier.size() + found.value.size();
        grow(row, 1, size, (size + overhead(row, found.family) + 7) & ~std::uint64_t{7});
        sink_->add(found);
    }

    /// False, with nothing added, if a limit would fall within the run.
    bool add_run(std::string_view row, std::string_view family, const cell_run& run) {
        const std::uint64_t cost = cost_of(row, family, run);
        if (!has_room_for(run, cost)) {
            return false;
        }
        grow(row, run.count, run.bytes.size(), cost);
        sink_->add_run(family, run);
        return true;
    }

    /// Between pieces: the same for a run that is all of its row.
    bool add_row(std::string_view row, std::string_view family, const cell_run& run) {
        const std::uint64_t cost = cost_of(row, family, run);
        if (!has_room_for(run, cost) || run.bytes.size() > limits_.piece_bytes) {
            return false;
        }
        sink_->add_row(row, family, run);
        bytes_ += cost;
        ++rows_;
        return true;
    }

    void end_piece(bool partial) {
        if (in_piece_) {
            sink_->finish_row(partial);
            in_piece_ = false;
            ++rows_;
        }
    }

private:
    /// What HBase's heap holds for a cell besides its qualifier and value.
    static std::uint64_t overhead(std::string_view row, std::string_view family) {
        constexpr std::uint64_t key_value_fields = 20;
        constexpr std::uint64_t java_object = 32;
        return row.size() + family.size() + key_value_fields + java_object;
    }

    static std::uint64_t cost_of(std::string_view row, std::string_view family,
                                 const cell_run& run) {
        return run.bytes.size() + (run.count * overhead(row, family));
    }

    bool has_room_for(const cell_run& run, std::uint64_t cost) const {
        return (in_piece_ ? piece_cells_ : 0) + run.count <= batch_ &&
               (!allow_partial_ || bytes_ + cost <= limits_.bytes) && (in_piece_ || !is_full());
    }

    void grow(std::string_view row, std::uint64_t cells, std::uint64_t size, std::uint64_t cost) {
        if (!in_piece_) {
            sink_->start_row(row);
            in_piece_ = true;
            piece_cells_ = piece_bytes_ = 0;
        }
        piece_cells_ += cells;
        piece_bytes_ += size;
        bytes_ += cost;
        if (piece_bytes_ > limits_.piece_bytes) [[unlikely]] {
            throw_row_too_large(row);
        }
    }

    [[noreturn]] void throw_row_too_large(std::string_view row) const;

    row_sink* sink_ = nullptr;
    page_limits limits_;
    std::uint64_t batch_ = unlimited;
    bool allow_partial_ = false;

    std::uint64_t rows_ = 0;
    std::uint64_t bytes_ = 0;
    bool in_piece_ = false;
    std::uint64_t piece_cells_ = 0;
    std::uint64_t piece_bytes_ = 0;
};

} // namespace troupe
