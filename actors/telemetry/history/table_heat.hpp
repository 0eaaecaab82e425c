// One table's operations, laid out by key range and time.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "actors/telemetry/history/key_profile.hpp"
#include "protocol/model/catalog.hpp"

namespace troupe::telemetry {

/// One table's loads in one step, in key order.
using heat_column = std::vector<key_load>;

/// The keys from `start` to the next band's.
struct band {
    std::string start;
    std::size_t first_region = 0; ///< Among the table's.
    std::size_t regions = 1;
    double height = 0; ///< All add up to one.
};

inline constexpr std::size_t most_bands = 48;

/// Regions get equal heights, since splits keep them of like size. With few regions, each is
/// divided evenly among the distinct keys that were seen in it; with many, neighbours share a band.
std::vector<band> choose_bands(const table_entry& table, std::span<const heat_column> columns);

std::size_t band_holding(std::span<const band> bands, std::string_view key);

} // namespace troupe::telemetry
