// What clients have seen of one row, and whether one copy that takes each operation at one moment
// could have shown it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tests/simulation/harness/timeline.hpp"

namespace troupe::simulation {

/// A row holds a number, and zero if it is absent. No number is put twice.
struct observation {
    enum class verb : std::uint8_t {
        get,       ///< Found `value`.
        put,       ///< Of `value`; of zero for a delete.
        swap,      ///< Found `expected`, and put `value`.
        mismatch,  ///< Did not find `expected`, which some earlier get had found.
        increment, ///< By one, to `value`.
    };

    verb kind = verb::get;
    std::int64_t value = 0;
    std::int64_t expected = 0;
    span begun{};
    /// Nothing for a put or swap that may take effect at any later time, or never.
    std::optional<span> ended;
};

std::string describe(const observation& seen);

/// Nothing if the history is linearizable. Otherwise, the operations around the furthest point
/// that any order reaches.
std::optional<std::string> find_anomaly(std::vector<observation> history);

} // namespace troupe::simulation
