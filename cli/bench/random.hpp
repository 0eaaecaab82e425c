// Random numbers cheap enough to draw for every operation.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace troupe::bench {

/// One to one, so distinct numbers give distinct results. This is SplitMix64's last step.
inline std::uint64_t scramble(std::uint64_t number) {
    number = (number ^ (number >> 30)) * 0xbf58476d1ce4e5b9;
    number = (number ^ (number >> 27)) * 0x94d049bb133111eb;
    return number ^ (number >> 31);
}

class random_source {
public:
    explicit random_source(std::uint64_t seed) : state_(scramble(seed)) {}

    std::uint64_t below(std::uint64_t bound) {
        return next() % bound;
    }

    /// From zero, and below one.
    double fraction() {
        return static_cast<double>(next() >> 11) * 0x1p-53;
    }

private:
    std::uint64_t next() {
        return scramble(state_ += 0x9e3779b97f4a7c15);
    }

    std::uint64_t state_;
};

/// Ranks from zero, the most popular, with YCSB's skew, by the method of Gray and others.
class zipfian {
public:
    explicit zipfian(std::uint64_t ranks) : ranks_(static_cast<double>(ranks)) {
        for (std::uint64_t rank = 1; rank <= ranks; ++rank) {
            total_weight_ += std::pow(static_cast<double>(rank), -skew);
        }
        tail_ = (1 - std::pow(2 / ranks_, 1 - skew)) / (1 - (first_two_ / total_weight_));
    }

    std::uint64_t draw(random_source& random) const {
        const double chance = random.fraction();
        if (const double weight = chance * total_weight_; weight < first_two_) {
            return weight < 1 ? 0 : 1;
        }
        const double rank = ranks_ * std::pow((tail_ * chance) - tail_ + 1, 1 / (1 - skew));
        return static_cast<std::uint64_t>(std::min(rank, ranks_ - 1));
    }

private:
    static constexpr double skew = 0.99;

    double ranks_;
    double first_two_ = 1 + std::pow(2, -skew);
    double total_weight_ = 0;
    double tail_ = 0;
};

} // namespace troupe::bench
