// A clock for timing every request. Reading the processor's counter is one instruction, where the
// steady clock takes dozens.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace troupe {

inline std::int64_t read_cycles() {
#ifdef __x86_64__
    return static_cast<std::int64_t>(__builtin_ia32_rdtsc());
#else
    return std::chrono::steady_clock::now().time_since_epoch().count();
#endif
}

/// Never negative, although the counters of two processors may differ.
inline std::int64_t cycles_since(std::int64_t start) {
    return std::max<std::int64_t>(read_cycles() - start, 0);
}

/// Learns the length of a cycle by comparing the two clocks since it was last asked.
class cycle_pace {
public:
    double microseconds_per_cycle() {
        const cycle_pace now;
        const std::chrono::duration<double, std::micro> passed = now.time_ - time_;
        const auto cycles = static_cast<double>(std::max<std::int64_t>(now.cycles_ - cycles_, 1));
        *this = now;
        return passed.count() / cycles;
    }

private:
    std::chrono::steady_clock::time_point time_ = std::chrono::steady_clock::now();
    std::int64_t cycles_ = read_cycles();
};

} // namespace troupe
