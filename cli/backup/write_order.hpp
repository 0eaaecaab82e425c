// In a family with NEW_VERSION_BEHAVIOR, results depend on the order in which cells were written. A
// load cannot bring another region's sequence numbers, but it can state small ranks.
#pragma once

#include <span>

#include "protocol/model/cell.hpp"

namespace troupe::backup {

/// Replaces the sequences of one row's cells by the lowest ranks, from 1, that keep their order
/// within each column and against the markers of the whole family.
void rank_by_write_order(std::span<cell> row);

} // namespace troupe::backup
