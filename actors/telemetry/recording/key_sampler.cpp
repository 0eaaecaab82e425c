#include "actors/telemetry/recording/key_sampler.hpp"

#include <algorithm>
#include <utility>

namespace troupe::telemetry {

void key_sampler::add(region_id region, std::string_view key, bool is_write) {
    taken_.keys.emplace_back(region, std::string(key.substr(0, kept_key_size)), is_write);
    if (taken_.keys.size() == 2 * target) {
        std::ranges::shuffle(taken_.keys, random_);
        taken_.keys.resize(target);
        taken_.weight *= 2;
    }
}

key_samples key_sampler::take() {
    const std::uint64_t passed = taken_.keys.size() * taken_.weight;
    key_samples taken = std::exchange(taken_, {{}, 1 + (passed / target)});
    taken_.keys.reserve(std::min(taken.keys.size() * 2, 2 * target));
    next_ = std::min(next_, gap() - 1);
    return taken;
}

/// Random, so that a workload with a period is not always caught at the same point.
std::uint64_t key_sampler::gap() {
    return 1 + (random_() % ((2 * taken_.weight) - 1));
}

} // namespace troupe::telemetry
