// A bounded random sample of the row keys that one loop serves. At a low rate it takes them all.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/model/ids.hpp"

namespace troupe::telemetry {

/// Telemetry keeps no more of a key.
inline constexpr std::size_t kept_key_size = 128;

struct key_sample {
    region_id region{};
    std::string key;
    bool is_write = false;
};

struct key_samples {
    std::vector<key_sample> keys;
    std::uint64_t weight = 1; ///< How many operations each stands for.
};

class key_sampler {
public:
    /// It aims at this many between two calls of `take`, and never holds over twice as many.
    static constexpr std::size_t target = 200;

    explicit key_sampler(std::uint32_t seed) : random_(seed) {}

    /// Passes over `count` operations if it wants none of them, and says whether it did.
    bool skip(std::size_t count) {
        if (next_ < count) {
            return false;
        }
        next_ -= count;
        return true;
    }

    /// Passes over `count` operations, and calls `choose` with the index of each that it wants.
    /// That should call `add`.
    template <class Choose>
    void pass(std::size_t count, const Choose& choose) {
        for (; next_ < count; next_ += gap()) {
            choose(next_);
        }
        next_ -= count;
    }

    void add(region_id region, std::string_view key, bool is_write);

    key_samples take();

private:
    std::uint64_t gap();

    std::uint64_t next_ = 0;
    key_samples taken_;
    std::minstd_rand random_;
};

} // namespace troupe::telemetry
