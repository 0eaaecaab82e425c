#include "actors/telemetry/history/history.hpp"

namespace troupe::telemetry {

void step::merge(const step& other) {
    telemetry::merge(operations, other.operations);
    keys.merge(other.keys);
    for (const auto& [node, measured] : other.nodes) {
        nodes[node].merge(measured);
    }
}

void history::trim(stamp now) {
    constexpr std::int64_t steps_of_skew = 12;
    for (std::size_t index = 0; index < spans.size(); ++index) {
        const span& reach = spans[index];
        step_series& steps = series[index];
        steps.erase(steps.begin(), steps.lower_bound(reach.step_at(now, -reach.steps - 1)));
        steps.erase(steps.upper_bound(reach.step_at(now, steps_of_skew)), steps.end());
    }
}

} // namespace troupe::telemetry
