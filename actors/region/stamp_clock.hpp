// The stamps that a region gives to writes, chosen so that none is lost to the millisecond clock.
#pragma once

#include <chrono>
#include <cstdint>

#include <absl/container/flat_hash_set.h>

#include "protocol/model/ids.hpp"

namespace troupe {

/// It remembers, by hash, the rows deleted and the cells written under the current stamp. A write
/// that would collide with one waits for the next stamp.
class stamp_clock {
public:
    stamp now() const {
        return now_;
    }

    void advance_to(stamp at) {
        if (at > now_) {
            now_ = at;
            deleted_rows_.clear();
            written_cells_.clear();
        }
    }

    /// For a stamp used before a restart or split, of which nothing is remembered.
    void pass(stamp used) {
        advance_to(successor(used));
    }

    /// For waiting writes. If the wall clock has been set back it moves on anyway, at half speed so
    /// that the wall clock catches up.
    void tick(stamp wall, std::chrono::steady_clock::time_point steady) {
        if (wall < now_ && steady - last_forced_ >= std::chrono::milliseconds(2)) {
            last_forced_ = steady;
            pass(now_);
        }
        advance_to(wall);
    }

    void note_delete(std::uint64_t row) {
        deleted_rows_.insert(row);
    }

    void note_write(std::uint64_t cell) {
        written_cells_.insert(cell);
    }

    bool has_deletes() const {
        return !deleted_rows_.empty();
    }

    bool was_deleted(std::uint64_t row) const {
        return deleted_rows_.contains(row);
    }

    bool was_written(std::uint64_t cell) const {
        return written_cells_.contains(cell);
    }

private:
    stamp now_{0};
    std::chrono::steady_clock::time_point last_forced_;
    absl::flat_hash_set<std::uint64_t> deleted_rows_;
    absl::flat_hash_set<std::uint64_t> written_cells_;
};

} // namespace troupe
