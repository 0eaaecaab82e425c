// Work that waits for a condition, for a limited number of ticks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <list>
#include <utility>

namespace troupe {

class waiting_line {
public:
    enum class order : std::uint8_t {
        strict, ///< None goes before an earlier one, and all give up together.
        any,
    };

    waiting_line(order kept, int patience) : order_(kept), patience_(patience) {}

    /// `go` runs once: with true as soon as `ready`, or with false when it has waited too long.
    void add(std::function<bool()> ready, std::function<void(bool)> go) {
        waiting_.push_back({std::move(ready), std::move(go)});
    }

    bool empty() const {
        return waiting_.empty();
    }

    void advance() {
        for (auto next = waiting_.begin(); next != waiting_.end();) {
            if (next->ready()) {
                const auto go = std::move(next->go);
                next = waiting_.erase(next);
                go(true);
            } else if (order_ == order::strict) {
                return;
            } else {
                ++next;
            }
        }
    }

    void tick() {
        std::list<waiter> overdue;
        for (auto next = waiting_.begin(); next != waiting_.end();) {
            const auto each = next++;
            if (++each->ticks >= patience_ || (order_ == order::strict && !overdue.empty())) {
                overdue.splice(overdue.end(), waiting_, each);
            }
        }
        for (const waiter& each : overdue) {
            each.go(false);
        }
    }

private:
    struct waiter {
        std::function<bool()> ready;
        std::function<void(bool)> go;
        int ticks = 0;
    };

    order order_;
    int patience_;
    std::list<waiter> waiting_;
};

} // namespace troupe
