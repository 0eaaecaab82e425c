#include "actors/telemetry/history/table_heat.hpp"

#include <algorithm>

namespace troupe::telemetry {

namespace {

std::vector<std::string_view> distinct_keys(std::span<const heat_column> columns) {
    std::vector<std::string_view> keys;
    for (const heat_column& column : columns) {
        for (const key_load& load : column) {
            keys.emplace_back(load.key);
        }
    }
    std::ranges::sort(keys);
    keys.erase(std::ranges::unique(keys).begin(), keys.end());
    return keys;
}

} // namespace

std::vector<band> choose_bands(const table_entry& table, std::span<const heat_column> columns) {
    const std::vector<std::string_view> keys = distinct_keys(columns);
    const std::size_t regions = table.regions.size();
    const std::size_t groups = std::min(regions, most_bands);
    std::vector<band> bands;
    for (std::size_t group = 0; group < groups; ++group) {
        const std::size_t first = group * regions / groups;
        const std::size_t end = (group + 1) * regions / groups;
        const std::string& start = table.regions[first].range.start;
        const auto from = std::ranges::lower_bound(keys, start);
        const auto to = end == regions
                            ? keys.end()
                            : std::ranges::lower_bound(keys, table.regions[end].range.start);
        const std::span seen(from, to);
        const std::size_t parts = std::clamp<std::size_t>(seen.size(), 1, most_bands / groups);
        for (std::size_t part = 0; part < parts; ++part) {
            bands.push_back({part == 0 ? start : std::string(seen[part * seen.size() / parts]),
                             first, end - first, 1 / static_cast<double>(groups * parts)});
        }
    }
    return bands;
}

std::size_t band_holding(std::span<const band> bands, std::string_view key) {
    return std::ranges::upper_bound(bands, key, {}, &band::start) - bands.begin() - 1;
}

} // namespace troupe::telemetry
