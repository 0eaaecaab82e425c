// The table that the tests of a cluster fill and read back.
#pragma once

#include <string>
#include <vector>

#include "actors/client/client.hpp"
#include "tests/support/cluster.hpp"

namespace troupe {

inline const table_name things{.qualifier = "things"};

/// They share a prefix.
std::string key_of(std::size_t row);

/// Makes the table, with that many regions of equal shares, and writes the rows.
void load_things(client& writer, std::size_t rows, std::size_t regions);

/// Whether the table has those rows and no others.
bool holds_things(client& reader, std::size_t rows);

/// How many of the table's regions the node leads, and how many it has a copy of.
std::size_t primaries_on(const cluster& nodes, const server& node);
std::size_t copies_on(const cluster& nodes, const server& node);

/// Runs `troupe COMMAND --connect NODE ARGUMENT...`.
command_result operate(const server& node, std::vector<std::string> arguments);

bool says(const command_result& ran, int status, std::string_view text);

} // namespace troupe
