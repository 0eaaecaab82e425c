// Virtual time, the events that wait in it, and all the chance of a run.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <queue>
#include <random>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "actors/runtime/event_loop.hpp"

namespace troupe::simulation {

using namespace std::chrono_literals;

/// A length of true time, or the true time since the run began.
using span = std::chrono::microseconds;

/// The cluster has broken a promise.
struct violation : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class timeline {
    struct entry {
        span at;
        std::uint64_t order;
        std::size_t slot;

        auto operator<=>(const entry&) const = default;
    };

public:
    /// Owns events, which stop and end together. It must be ended before it is destroyed.
    class party {
        friend class timeline;
        bool paused_ = false;
        bool ended_ = false;
        std::vector<entry> overdue_;
    };

    /// Events that keep their order, whatever their delays.
    struct channel {
        span last{};
    };

    /// With `tracing`, notes go to standard output.
    timeline(std::uint64_t seed, bool tracing) : random_(seed), tracing_(tracing) {}

    span now() const {
        return now_;
    }

    void after(span delay, task work, party* owner = nullptr);
    void in_order(channel& way, span delay, task work, party* owner = nullptr);

    void pause(party& owner);
    void resume(party& owner);

    /// Destroys its events, and takes no more.
    void end(party& owner);

    void run_for(span length);

    /// Asks every `period`. False if the condition has not held within the limit.
    bool run_until(const std::function<bool()>& condition, span limit, span period = 1ms);

    std::uint64_t below(std::uint64_t limit) {
        return random_() % limit;
    }

    bool chance(std::uint64_t percent) {
        return below(100) < percent;
    }

    span between(span least, span most) {
        return least + span(below((most - least).count() + 1));
    }

    template <class Range>
    auto& pick(Range& choices) {
        return *std::next(std::begin(choices), below(std::size(choices)));
    }

    bool is_tracing() const {
        return tracing_;
    }

    void note(std::string_view who, std::string_view what) const;

    /// Of the time and order of every event so far.
    std::uint64_t fingerprint() const {
        return fingerprint_;
    }

private:
    struct event {
        task work;
        party* owner = nullptr;
    };

    void run(const entry& next);

    std::mt19937_64 random_;
    bool tracing_;
    span now_{};
    std::uint64_t last_order_ = 0;
    std::uint64_t fingerprint_ = 0;
    std::priority_queue<entry, std::vector<entry>, std::greater<>> queue_;
    std::vector<event> events_;
    std::vector<std::size_t> free_slots_;
};

} // namespace troupe::simulation
