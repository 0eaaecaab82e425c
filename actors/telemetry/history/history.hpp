// What happened, step by step, on one node or on all. Steps start at multiples of their length
// since 1970, so those of different nodes can be merged.
#pragma once

#include <array>
#include <chrono>
#include <map>
#include <string_view>

#include "actors/telemetry/history/key_profile.hpp"
#include "actors/telemetry/history/measures.hpp"
#include "actors/telemetry/recording/operation_tally.hpp"

namespace troupe::telemetry {

struct step {
    operation_tallies operations;
    key_profile keys;
    std::map<node_id, measures> nodes;

    void merge(const step& other);
};

/// How far back a series of steps reaches, and how finely.
struct span {
    std::string_view name;
    std::chrono::milliseconds step_length;
    std::int64_t steps;

    double step_seconds() const {
        return std::chrono::duration<double>(step_length).count();
    }

    /// The start of the step that is `later` steps after the one that holds `at`.
    stamp step_at(stamp at, std::int64_t later = 0) const {
        return stamp{((raw(at) / step_length.count()) + later) * step_length.count()};
    }
};

inline constexpr std::array<span, 3> spans = {{
    {"10m", std::chrono::seconds(5), 120},
    {"1h", std::chrono::seconds(30), 120},
    {"24h", std::chrono::minutes(15), 96},
}};

/// By their starts.
using step_series = std::map<stamp, step>;

/// A series for each span.
struct history {
    std::array<step_series, spans.size()> series;

    /// Drops the steps that have left their span, and those that lie ahead because a clock is or
    /// was wrong.
    void trim(stamp now);
};

} // namespace troupe::telemetry
