// A region's changes: the newest in memory, and the rest in segments beside those of its cells.
// Every copy applies them from the same log entries, and a derived region inherits them by
// reference, so they are wherever the rows are. It belongs to the region's thread.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "persistence/feed/change_file.hpp"
#include "persistence/feed/feed_marks.hpp"
#include "persistence/memstore/arena.hpp"
#include "protocol/model/change.hpp"

namespace troupe {

class segment_store;

struct change_chunk {
    std::string changes;
    sequence last{};
    stamp latest{};

    change_run run() const {
        return {changes, last, latest};
    }
};

/// The changes' part in a flush. It is planned and installed on the region's thread.
struct change_flush {
    key_range rows;
    std::string marks;
    std::vector<std::shared_ptr<const change_chunk>> chunks{};
    /// A small file that is written again with the chunks, so that files stay few.
    std::shared_ptr<const segment> absorbed{};
    std::shared_ptr<const segment> written{};

    /// Blocks on the disk.
    void write(segment_store& segments);

    void record(holding& held) const;
};

/// The dropping of some of the oldest files.
struct change_trim {
    std::vector<segment_slice> files;
    std::string marks; ///< As they are afterwards.

    void record(holding& held) const;
};

struct change_limits {
    stamp oldest{}; ///< A file goes once all its changes are older.
    std::uint64_t bytes = 0;
    bool disk_is_full = false; ///< Then the oldest file goes in any case.
};

class change_store {
public:
    explicit change_store(memory_meter& meter) : meter_(meter) {}
    change_store(const change_store&) = delete;
    change_store& operator=(const change_store&) = delete;
    ~change_store();

    void clear();

    /// In order of sequence.
    void add(const change& added);

    void cut_after(sequence last);

    /// What has been added so far goes with the next flush.
    void freeze();

    /// Files with changes from before `oldest` are left to age.
    change_flush plan_flush(const key_range& rows, stamp oldest) const;
    void install(const change_flush& flushed);

    /// It has no files if all are within the limits.
    change_trim plan_trim(const change_limits& limits) const;
    void install(const change_trim& trimmed);

    /// No change, kept or dropped, is later.
    sequence newest() const;

    const std::vector<std::shared_ptr<change_chunk>>& chunks() const {
        return chunks_;
    }

    /// In memory, and not frozen.
    std::size_t open_bytes() const {
        return open_bytes_;
    }

    std::vector<segment_slice> files; ///< For each row, the oldest first.
    feed_marks marks;

private:
    void release(std::size_t count);

    memory_meter& meter_;
    std::vector<std::shared_ptr<change_chunk>> chunks_;
    std::size_t frozen_ = 0; ///< So many chunks, which another thread may be reading.
    std::size_t open_bytes_ = 0;
};

} // namespace troupe
