// What a workload did, and how long its calls took.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdint>

namespace troupe::bench {

using clock = std::chrono::steady_clock;

/// Keeps durations to within about 3%.
class histogram {
public:
    void add(std::chrono::nanoseconds duration) {
        const auto value = static_cast<std::uint64_t>(duration.count());
        const int shift = std::max(static_cast<int>(std::bit_width(value)) - precision - 1, 0);
        ++counts_[(shift << precision) + (value >> shift)];
        ++total_;
    }

    void merge(const histogram& other) {
        std::ranges::transform(counts_, other.counts_, counts_.begin(), std::plus());
        total_ += other.total_;
    }

    /// A duration that at least this share of the calls did not exceed.
    std::chrono::nanoseconds percentile(double share) const {
        const auto wanted = static_cast<std::uint64_t>(std::ceil(share * total_));
        std::uint64_t bucket = 0;
        for (std::uint64_t seen = counts_[0]; seen < wanted;) {
            seen += counts_[++bucket];
        }
        const std::uint64_t shift = std::max<std::uint64_t>(bucket >> precision, 1) - 1;
        return std::chrono::nanoseconds(((bucket - (shift << precision) + 1) << shift) - 1);
    }

private:
    static constexpr int precision = 5;

    std::array<std::uint64_t, std::size_t{64} << precision> counts_{};
    std::uint64_t total_ = 0;
};

struct measurement {
    std::uint64_t operations = 0;
    clock::duration elapsed{};
    histogram latencies;
};

} // namespace troupe::bench
