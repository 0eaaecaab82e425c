// Merges a region's segments in the background, one family at a time.
#pragma once

#include <deque>
#include <optional>
#include <stop_token>

#include "actors/region/region_store.hpp"

namespace troupe {

class compactor {
public:
    compactor(region_store& store, region_environment& environment)
        : store_(store), environment_(environment) {}

    compactor(const compactor&) = delete;
    compactor& operator=(const compactor&) = delete;

    ~compactor() {
        stop_.request_stop();
    }

    /// A major compaction rewrites all the segments of the family, or of each; another takes those
    /// that the policy chooses.
    void compact(bool major, std::optional<family_id> family, callback<done> reply);

    /// Starts a compaction if the policy calls for one.
    void consider(bool quiet);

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

    void serve_requests();
    void start(const family_view& family, std::size_t first, callback<done> then);

    region_store& store_;
    region_environment& environment_;
    std::deque<request> requests_;
    bool running_ = false;
    std::stop_source stop_;
    std::chrono::steady_clock::time_point rest_until_;
};

} // namespace troupe
