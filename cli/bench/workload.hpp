// The two kinds of workload: mixes of operations on rows, and passes over the whole table.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "cli/bench/dataset.hpp"
#include "cli/bench/measurement.hpp"

namespace troupe::bench {

enum class action : std::uint8_t { read, update, insert, read_then_update, short_scan, increment };
enum class distribution : std::uint8_t { uniform, zipfian, latest };
enum class table_pass : std::uint8_t { count, filtered_scan, full_scan };

struct operation_mix {
    action usual = action::read;
    action other = action::read;
    double share_of_other = 0;
    distribution keys = distribution::uniform;
};

/// What one workload runs with.
struct run_settings {
    std::span<const std::unique_ptr<client>> clients;
    dataset& data;
    const zipfian& popularity;
    std::uint32_t depth = 1;
    std::uint32_t batch = 1;
    troupe::durability durability = durability::fsync_wal;
    std::uint64_t seed = 0;
    bool blocking = false;
    std::optional<double> rate;

    // It ends with whichever comes first.
    std::uint64_t operations = unlimited;
    clock::time_point deadline = clock::time_point::max();
};

measurement run(const operation_mix& mix, const run_settings& settings);

/// Each row passed over is an operation, and each pass a call. The clients share the keys.
measurement run(table_pass pass, const run_settings& settings);

} // namespace troupe::bench
