// Copies the cells of one range of keys.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "cli/copy/checkpoint.hpp"
#include "cli/copy/site.hpp"
#include "cli/copy/tables.hpp"

namespace troupe::copy {

/// What the target has made durable since the last step.
struct copy_step {
    std::string next_key; ///< A copy that starts here misses nothing.
    std::uint64_t rows = 0;
    std::uint64_t cells = 0;
};

/// One for each of the source's regions and each way of reading that its families need.
std::vector<share> divide(const table_pair& table);

/// Holds a few megabytes at a time, however wide a row is. What `stepped` throws ends it.
void copy_range(client_pair& clients, const table_pair& table, const share& part, time_range stamps,
                const std::function<void(const copy_step&)>& stepped);

} // namespace troupe::copy
