// Says in a sentence how a table's load is spread over its keys, and what would help.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "actors/telemetry/history/table_heat.hpp"

namespace troupe::telemetry {

struct diagnosis {
    /// `quiet`, `hot_row`, `sequential`, `hot_range` or `even`.
    std::string_view pattern;
    std::string sentence;
    std::string advice;
    std::uint64_t operations = 0;
    std::vector<key_load> hottest; ///< At most ten rows, the busiest first.
};

/// `recent` are consecutive steps. The bands should come from a longer time, which has seen more
/// of the table.
diagnosis diagnose(const table_entry& table, std::span<const band> bands,
                   std::span<const heat_column> recent);

} // namespace troupe::telemetry
