// Bounds on the work of filters, which run on event loops and are written by clients.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "protocol/model/filter.hpp"

namespace troupe::filtering {

/// The processor time of the calling thread, so a busy machine does not add to it. It is cheap
/// enough to ask for each cell, and may miss the first few milliseconds.
class processor_meter {
public:
    std::chrono::nanoseconds used();

private:
    std::chrono::nanoseconds last_tick_{0};
    std::chrono::nanoseconds start_{0};
    std::chrono::nanoseconds used_{0};
};

/// While it lasts, the thread's regular expressions count against it. The innermost one holds.
class work_limit {
public:
    static constexpr std::chrono::seconds allowance{2};

    work_limit();
    work_limit(const work_limit&) = delete;
    work_limit& operator=(const work_limit&) = delete;
    ~work_limit();

    /// Null if the thread has none.
    static work_limit* current();

    bool spent() {
        return meter_.used() > allowance;
    }

    /// Throws `error` (too_large) once it is spent.
    void check();

private:
    processor_meter meter_;
    work_limit* outer_;
};

struct filter_weight {
    explicit filter_weight(const filter& weighed);

    /// How many cells it may judge between two looks at a clock.
    std::uint64_t cells_at_a_time() const;

    std::size_t parts = 0;
    std::size_t patterns = 0; ///< Regular expressions and substrings.
};

} // namespace troupe::filtering
