// Serves a region's scans and aggregates, a slice at a time, so that other work is never kept long.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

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

    /// Gives the sink every version of every cell, as of that point.
    void read_all(read_point at, std::shared_ptr<row_sink> sink, callback<done> reply);

    /// Closes the scanners. Reads under way end with `reason`.
    void abandon(const error& reason);

    bool idle() const {
        return running_ == 0;
    }

private:
    using time_point = std::chrono::steady_clock::time_point;

    /// It keeps the mark and the view that it opened with.
    struct scanner {
        scanner(std::shared_ptr<const scan> of, store_view_ptr view, memory_meter& of_all)
            : asked(std::move(of)), rows(std::move(view)), meter(of_all) {}
        scanner(const scanner&) = delete;
        scanner& operator=(const scanner&) = delete;

        ~scanner() {
            meter -= bytes;
        }

        std::shared_ptr<const scan> asked;
        std::string owner; ///< It is unknown to all other users.
        reader rows;
        fetched_blocks fetched;
        memory_meter& meter;
        std::size_t bytes = 0;       ///< Counted in `meter`.
        std::size_t fixed_bytes = 0; ///< Without its blocks. Zero until it first rests.
        std::uint64_t step = 0;      ///< Cells between two looks at the clock.
        time_point last_used;
        std::shared_ptr<const std::optional<error>> abandoned;
        bool busy = false;
        bool keeps_its_mark = false; ///< Even when memory is short.
    };

    using scanner_ptr = std::shared_ptr<scanner>;

    /// One request's use of a scanner.
    struct reading {
        scanner_ptr source;
        time_point deadline;
        callback<read_status> finish;
    };

    void wait_for_turn(aggregate_request request, callback<aggregate_totals> reply);
    scanner_ptr open(std::shared_ptr<const scan> asked, std::optional<read_point> at = {});
    scanner_ptr find(scanner_id id, std::string_view user);
    void start(reading read);
    void proceed(reading read);
    read_status run_slice(scanner& source);
    void fetch(reading read);
    void rest(scanner& source);
    void close_longest_resting(const scanner& spared);
    void end(const reading& read, result<read_status> status);
    bool holds_needed_memory(const scanner& source) const;

    region_store& store_;
    region_environment& environment_;
    absl::flat_hash_map<scanner_id, scanner_ptr> scanners_;
    std::size_t running_ = 0;
    /// Shared with the reads begun since the last `abandon`, and set by the next.
    std::shared_ptr<std::optional<error>> abandoned_ = std::make_shared<std::optional<error>>();
    std::size_t typical_row_bytes_ = 0;
};

} // namespace troupe
