// The requests of the named tests, a line each. Columns are in the family `f`.
#pragma once

#include <string>

#include "actors/client/operations.hpp"
#include "tests/region/fake_node.hpp"

namespace troupe {

std::shared_ptr<const table_schema> one_family(attribute_map attributes = {},
                                               attribute_map of_table = {});

/// To row `r`, column `q`.
write put_at(std::int64_t at, std::string_view value,
             std::chrono::milliseconds time_to_live = cell::forever);
write delete_at(std::int64_t at, cell_type type);

/// The values that a get of row `r` finds, joined by spaces; a marker shows as `-`.
std::string values(fake_node& node, const query& asked = {.versions = all_versions});

/// The stamp of the newest cell of row `r`.
stamp newest_stamp(fake_node& node);

/// Rows `1000` and up, each with a value of 100 bytes.
void fill(fake_node& node, int rows);

} // namespace troupe
