// Serves a region's scans and aggregates, a slice at a time, so that other work is never kept long.
#pragma once

#include <chrono>
#include <memory>

#include <absl/container/flat_hash_map.h>

#include "actors/region/region_store.hpp"

namespace troupe {

class scan_path {
public:
    scan_path(region_store& store, region_environment& environment)
        : store_(store), environment_(environment) {}

    void execute(const scan_request& request, callback<scan_page> reply);
    void execute(const aggregate_request& request, callback<aggregate_totals> reply);

    /// Closes abandoned scanners, and frees the memstores that resting ones hold if room is short.
    void tick();

    /// Reads under way end with `reason`.
    void close(const error& reason);

    bool idle() const {
        return running_ == 0;
    }

private:
    using time_point = std::chrono::steady_clock::time_point;

    /// It keeps the mark and the view that it opened with.
    struct scanner {
        scanner(std::shared_ptr<const scan> of, store_view_ptr view)
            : asked(std::move(of)), rows(std::move(view)) {}

        std::shared_ptr<const scan> asked;
        reader rows;
        fetched_blocks fetched;
        time_point last_used;
        bool busy = false;
    };

    using scanner_ptr = std::shared_ptr<scanner>;

    /// One request's use of a scanner.
    struct reading {
        scanner_ptr source;
        time_point deadline;
        callback<read_status> finish;
    };

    void wait_for_turn(task again);
    scanner_ptr open(std::shared_ptr<const scan> asked);
    scanner_ptr find(scanner_id id);
    void start(reading read);
    void proceed(reading read);
    void fetch(reading read);
    void end(const reading& read, result<read_status> status);
    bool holds_needed_memory(const scanner& source) const;

    region_store& store_;
    region_environment& environment_;
    absl::flat_hash_map<scanner_id, scanner_ptr> scanners_;
    std::size_t running_ = 0;
    std::optional<error> closed_;
    std::size_t typical_row_bytes_ = 0;
};

} // namespace troupe
