// Durations in microseconds, in eight buckets for each doubling: a quantile is within 7%.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace troupe::telemetry {

struct histogram {
    /// Over four minutes. Longer durations count as this.
    static constexpr std::uint64_t longest = (1 << 28) - 1;

    static constexpr std::size_t bucket_of(std::uint64_t microseconds) {
        microseconds = std::min(microseconds, longest);
        const auto shift = static_cast<std::size_t>(std::bit_width(microseconds | 8)) - 4;
        return (shift * 8) + (microseconds >> shift);
    }

    void add(std::uint64_t microseconds, std::uint64_t times = 1) {
        const std::size_t bucket = bucket_of(microseconds);
        if (bucket >= buckets.size()) [[unlikely]] {
            extend(bucket + 1);
        }
        buckets[bucket] += times;
        sum += microseconds * times;
    }

    /// To that many buckets, if it has fewer.
    void extend(std::size_t size);

    void merge(const histogram& other);

    std::uint64_t count() const;

    /// Exact if the bound is a power of two.
    std::uint64_t count_below(std::uint64_t microseconds) const;

    /// Nothing if it is empty.
    std::optional<double> quantile(double share) const;

    std::vector<std::uint64_t> buckets; ///< As far as the last that is used.
    std::uint64_t sum = 0;
};

} // namespace troupe::telemetry
