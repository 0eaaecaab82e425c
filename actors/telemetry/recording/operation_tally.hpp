// What is counted about each kind of operation.
#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <string_view>

#include "actors/telemetry/recording/histogram.hpp"
#include "protocol/model/error.hpp"

namespace troupe::telemetry {

/// The first four are in the order of `mutation_kind`. The numbers travel between nodes.
enum class operation_kind : std::uint8_t {
    put,
    remove,
    increment,
    append,
    conditional,
    get,
    scan,
    aggregate,
};

inline constexpr std::array<std::string_view, 8> operation_names = {
    "put", "delete", "increment", "append", "check_and_mutate", "get", "scan", "aggregate"};

/// In the order of `remedy`.
inline constexpr std::array<std::string_view, 5> cause_names = {
    "bad_request", "region_moved", "busy", "outcome_unknown", "data_damaged"};

struct operation_tally {
    histogram latency; ///< Of every operation, failed or not.
    std::array<std::uint64_t, cause_names.size()> failures{};

    void count_failure(const error& failure, std::uint64_t times = 1) {
        const auto cause = static_cast<std::size_t>(failure.remedy()) - 1;
        failures[std::min(cause, failures.size() - 1)] += times;
    }

    std::uint64_t failed() const {
        return std::reduce(failures.begin(), failures.end());
    }

    void merge(const operation_tally& other) {
        latency.merge(other.latency);
        for (std::size_t cause = 0; cause < failures.size(); ++cause) {
            failures[cause] += other.failures[cause];
        }
    }
};

using operation_tallies = std::array<operation_tally, operation_names.size()>;

inline void merge(operation_tallies& into, const operation_tallies& other) {
    for (std::size_t kind = 0; kind < into.size(); ++kind) {
        into[kind].merge(other[kind]);
    }
}

} // namespace troupe::telemetry
