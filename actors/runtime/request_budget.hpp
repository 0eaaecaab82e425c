// Bounds the memory that a node's unanswered requests take. Shared by all loops.
#pragma once

#include <atomic>
#include <cstddef>

namespace troupe {

/// While it is spent, a connection gets one request served at a time, and only one connection may
/// go on receiving a large frame. So nobody is refused, and nobody waits for ever.
class request_budget {
public:
    explicit request_budget(std::size_t bytes) : limit_(bytes) {}

    bool spent() const {
        return admitted_ + arriving_ > limit_;
    }

    void admit(std::size_t bytes) {
        admitted_ += bytes;
    }

    void release(std::size_t bytes) {
        admitted_ -= bytes;
    }

    /// A connection's large, incomplete frame has changed in size.
    void resize_arriving(std::size_t from, std::size_t to) {
        arriving_ += to - from;
    }

    /// Whether the caller may finish its large frame although the budget is spent.
    bool take_overdraft() {
        return admitted_ <= limit_ && !overdrawn_.exchange(true);
    }

    void return_overdraft() {
        overdrawn_ = false;
    }

private:
    std::size_t limit_;
    std::atomic<std::size_t> admitted_ = 0;
    std::atomic<std::size_t> arriving_ = 0;
    std::atomic<bool> overdrawn_ = false;
};

} // namespace troupe
