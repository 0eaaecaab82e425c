// Merges a region's segments in the background, one family at a time. Before the primary merges all
// of a family's, it logs a purge; each copy drops that purge's markers when it next does the same.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <stop_token>

#include "actors/region/flusher.hpp"

namespace troupe {

class compactor {
public:
    /// `may_log` says whether this copy can write a log entry now.
    compactor(region_store& store, region_environment& environment, flusher& flushes,
              std::function<bool()> may_log)
        : store_(store), environment_(environment), flusher_(flushes),
          may_log_(std::move(may_log)) {}

    compactor(const compactor&) = delete;
    compactor& operator=(const compactor&) = delete;

    ~compactor() {
        stop_.request_stop();
    }

    /// A major compaction rewrites all the segments of the family, or of each; another takes those
    /// that the policy chooses.
    void compact(bool major, std::optional<family_id> family, callback<done> reply);

    /// Starts a compaction if the policy calls for one, or scans keep passing deleted rows.
    void consider(bool quiet);

    /// Call it after each event, before the flusher's.
    void advance();

    /// Abandons the one under way. Requests are answered with `reason`.
    void abandon(const error& reason);

    bool idle() const {
        return !running_;
    }

private:
    struct request {
        bool major = false;
        std::vector<family_id> families; ///< Those still to do.
        callback<done> reply;
    };

    struct order {
        family_id family{};
        std::size_t first = 0;
        std::stop_token stop;
        callback<done> then;
        sequence purge{}; ///< The entry that must commit first.
    };

    void serve_requests();
    void sweep();
    void start(const family_view& family, std::size_t first, callback<done> then);
    sequence log_purge(const family_view& family);
    void merge(const order& next);
    void finish(const order& ended, const result<done>& outcome);

    region_store& store_;
    region_environment& environment_;
    flusher& flusher_;
    std::function<bool()> may_log_;
    std::deque<request> requests_;
    std::optional<order> waiting_;
    bool running_ = false;
    std::stop_source stop_;
    std::chrono::steady_clock::time_point rest_until_;
};

} // namespace troupe
