// Writes a region's memstores out as segments, one flush at a time, while the region serves.
#pragma once

#include <memory>
#include <vector>

#include "actors/region/region_store.hpp"

namespace troupe {

class flusher {
public:
    flusher(region_store& store, region_environment& environment)
        : store_(store), environment_(environment) {}

    /// Answers when all that is applied now is in segments. `reply` may be empty.
    void flush(callback<done> reply);

    /// Flushes even with no new write: after the schema has lost a family, whose segments then go,
    /// or after the store has rolled back.
    void start_afresh();

    /// Gives up all but a flush that is being written. Requests are answered with `reason`.
    void abandon(const error& reason);

    /// Starts whatever can start. Call it after each event.
    void advance();

    /// Flushes a region that has gone quiet, and tries again after a failure.
    void tick(bool quiet);

    /// Drops the changes that have passed the table's limits. Not while the copy is replaced.
    void trim_feed();

    bool idle() const {
        return !running_ && !frozen_ && requests_.empty();
    }

private:
    /// Memstores that take no more writes, and the state of the region when they stopped.
    struct frozen_state {
        holding summary;
        std::vector<callback<done>> requests;
    };

    bool is_due() const;
    void freeze();
    void write_out();
    stamp oldest_change_kept() const;
    void install(const store_view& flushed, const std::map<family_id, segment_slice>& written);

    region_store& store_;
    region_environment& environment_;
    bool must_edit_ = false;
    std::vector<callback<done>> requests_;
    std::optional<frozen_state> frozen_;
    bool running_ = false;
    bool failed_ = false; ///< Until the next tick or request.
};

} // namespace troupe
