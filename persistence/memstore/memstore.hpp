// One family's recent writes. One thread writes; once it has stopped, any number may read.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "persistence/cell_run.hpp"
#include "persistence/memstore/arena.hpp"
#include "persistence/read/cursor.hpp"

namespace troupe {

class memstore {
public:
    explicit memstore(memory_meter& meter);
    ~memstore();

    /// Copies a run that is not empty. Its cells carry the sequence of their write.
    void add(std::string_view row, const cell_run& run);

    /// Hides the writes after `last` for good. Nothing may be added afterwards.
    void cut_after(sequence last);

    // The two loads that finding a row waits for, in order.
    void prefetch_slot(std::uint64_t hash) const;
    void prefetch_row(std::uint64_t hash) const;

    bool empty() const;
    std::size_t size_in_bytes() const;

    /// The cursor sees the writes up to `mark`, which it reads at each move. It stays valid while
    /// later writes are added. The memstore, the name and the mark must outlive it.
    std::unique_ptr<cursor> make_cursor(std::string_view family, const sequence& mark) const;

    struct contents;

private:
    std::unique_ptr<contents> contents_;
};

} // namespace troupe
