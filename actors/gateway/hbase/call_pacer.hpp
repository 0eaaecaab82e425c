// HBase's clients send each call by itself, and waking for one costs several times what serving it
// does. When many callers are at work, the loop rests briefly between turns and takes their calls
// together. A lone caller, or a light load, is never kept waiting.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace troupe::hbase {

class call_pacer {
public:
    using clock = std::chrono::steady_clock;

    /// The longest that a call can be delayed.
    static constexpr std::chrono::microseconds longest_period{200};

    /// Notes calls that arrived together, and returns how long to leave until the next read.
    clock::duration note(std::uint64_t calls, clock::time_point now) {
        calls_ += calls;
        largest_burst_ = std::max(largest_burst_, calls);
        if (const clock::duration elapsed = now - window_start_; elapsed >= window) {
            period_ = choose_period(elapsed /
                                    static_cast<clock::rep>(std::max<std::uint64_t>(calls_, 1)));
            window_start_ = now;
            calls_ = largest_burst_ = 0;
        }
        return period_;
    }

private:
    static constexpr std::chrono::milliseconds window{50};

    /// The largest burst shows how many callers there are at least. While no more than half of them
    /// wait for us, the others keep their client busy.
    clock::duration choose_period(clock::duration between_calls) const {
        constexpr clock::rep worth_gathering = 3;
        const clock::duration period = std::min<clock::duration>(
            between_calls * static_cast<clock::rep>(largest_burst_ / 2), longest_period);
        return period > between_calls * worth_gathering ? period : clock::duration::zero();
    }

    clock::time_point window_start_;
    std::uint64_t calls_ = 0;
    std::uint64_t largest_burst_ = 0;
    clock::duration period_{};
};

} // namespace troupe::hbase
