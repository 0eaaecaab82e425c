// How long a thread keeps the processor when others want it too.
#pragma once

#include <chrono>

namespace troupe {

/// For the calling thread. One that wakes takes the processor at once from any with a longer slice,
/// but gets no larger share of it. Linux ignores this before 6.12.
void ask_for_time_slice(std::chrono::microseconds slice);

} // namespace troupe
