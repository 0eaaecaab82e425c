// The table that the feed's tests write to, and a storm of faults to read it through.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "actors/client/client.hpp"
#include "tests/support/cluster.hpp"

namespace troupe {

inline const table_name fed{.qualifier = "fed"};

/// Its family `f` has a feed, and `g` has none.
table_client create_fed(client& grid, attribute_map attributes = {});

void add_peer(client& grid, const std::string& name, const std::string& address);

/// Runs the commands, and returns what they print, less the timings.
std::string shell(const server& node, const std::string& commands);

/// The body of one of the dashboard's pages.
std::string page_of(const server& node, const std::string& path);

/// For each row, numbers in the order in which they were written or seen.
using number_lists = std::map<std::string, std::vector<std::int64_t>>;

/// Counts up in some rows of the table while its regions split, merge and move, and each node is
/// killed and started again. Returns every number that was acknowledged.
number_lists count_through_faults(cluster& nodes, client& grid);

/// Keeps the first of each number, as a consumer that knows them by their sequence would.
void note_unless_repeated(std::vector<std::int64_t>& seen, std::int64_t number);

} // namespace troupe
