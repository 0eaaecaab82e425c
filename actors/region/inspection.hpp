// Checks of one copy of a region: that its files are intact, and what it holds.
#pragma once

#include "actors/region/scan_path.hpp"

namespace troupe {

/// Reads every block from the disk. Damage is noted in the store, and is the reply's error.
void verify_segments(region_store& store, region_environment& environment, callback<done> reply);

/// As `node_call::inspect` promises, for a point that the store has committed.
void inspect(region_store& store, region_environment& environment, scan_path& scans, read_point at,
             callback<copy_digest> reply);

} // namespace troupe
