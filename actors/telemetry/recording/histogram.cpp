#include "actors/telemetry/recording/histogram.hpp"

#include <cmath>
#include <numeric>

namespace troupe::telemetry {

namespace {

double lower_edge(std::size_t bucket) {
    const std::size_t shift = std::max<std::size_t>(bucket / 8, 1) - 1;
    return std::ldexp(static_cast<double>(bucket - (shift * 8)), static_cast<int>(shift));
}

} // namespace

void histogram::extend(std::size_t size) {
    buckets.resize(std::max(buckets.size(), size));
}

void histogram::merge(const histogram& other) {
    extend(other.buckets.size());
    for (std::size_t bucket = 0; bucket < other.buckets.size(); ++bucket) {
        buckets[bucket] += other.buckets[bucket];
    }
    sum += other.sum;
}

std::uint64_t histogram::count() const {
    return std::reduce(buckets.begin(), buckets.end());
}

std::uint64_t histogram::count_below(std::uint64_t microseconds) const {
    const std::size_t end = std::min(bucket_of(microseconds), buckets.size());
    return std::reduce(buckets.begin(), buckets.begin() + end);
}

std::optional<double> histogram::quantile(double share) const {
    const double rank = std::max(1.0, std::ceil(share * static_cast<double>(count())));
    std::uint64_t passed = 0;
    for (std::size_t bucket = 0; bucket < buckets.size(); ++bucket) {
        passed += buckets[bucket];
        if (static_cast<double>(passed) >= rank) {
            return std::midpoint(lower_edge(bucket), lower_edge(bucket + 1));
        }
    }
    return std::nullopt;
}

} // namespace troupe::telemetry
