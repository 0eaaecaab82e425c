// Workloads that know what every read may return. Each keeps one record for all of its threads, so
// what one client wrote is checked through the other. A broken promise throws `violation`.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <random>
#include <set>
#include <stdexcept>

#include "tests/faults/caller.hpp"

namespace troupe {

struct violation : std::logic_error {
    using logic_error::logic_error;
};

/// Each workload has this many writing threads.
inline constexpr std::size_t writers = 2;

/// Each writer adds rows all over the table, each naming the one before.
class linked_lists {
public:
    void write(caller& through, std::size_t writer);
    void read(caller& through, std::mt19937& random) const;

    /// Walks each list from its newest row. Returns the number of rows.
    std::int64_t audit(caller& through) const;

private:
    std::array<std::atomic<std::int64_t>, writers> lengths_{};
};

/// Rows that are overwritten whole, with a rising version. A read is never torn, and is never older
/// than a write or a read that ended before it began.
class versioned_rows {
public:
    void write(caller& through, std::size_t writer, std::mt19937& random);
    void read(caller& through, std::mt19937& random);

    /// Checks all the rows with one scan.
    void audit(caller& through);

private:
    static constexpr std::size_t rows = 16;

    struct bounds {
        std::atomic<std::int64_t> known = 0; ///< Acknowledged, or read.
        std::atomic<std::int64_t> attempted = 0;
    };

    void check(std::size_t row, std::int64_t floor, const seen_row& seen);

    std::array<bounds, rows> bounds_;
};

/// Counters that all writers raise. No total is returned twice, and none counts a call twice.
class counters {
public:
    void write(caller& through, std::mt19937& random);

    /// Returns the number of increments.
    std::int64_t audit(caller& through) const;

private:
    static constexpr std::size_t rows = 8;

    struct tally {
        std::atomic<std::int64_t> begun = 0;
        std::atomic<std::int64_t> acknowledged = 0;
        std::mutex mutex;
        std::set<std::int64_t> returned;
    };

    std::array<tally, rows> tallies_;
};

} // namespace troupe
