// Tables worth backing up, and ways to compare them.
#pragma once

#include <string>
#include <vector>

#include "actors/client/client.hpp"

namespace troupe {

/// With a family of each kind of version rule.
void create_varied_table(client& node, const table_name& table);

/// Seeded puts and deletes of every type, on rows that start with a byte below `a`. With `reshape`,
/// flushes, compactions and splits come between them.
void write_history(client& node, const table_name& table, unsigned seed, bool reshape);

/// Twenty regions of about 100 kB, flushed.
void create_plain_table(client& node, const std::string& table);

/// A line for each version that a read can see, or each stored cell, in the rows before `stop`.
std::vector<std::string> dump(client& node, const std::string& table, const std::string& stop = "",
                              bool with_markers = false);

/// Its attributes, families and regions.
std::string outline(client& node, const std::string& table);

} // namespace troupe
