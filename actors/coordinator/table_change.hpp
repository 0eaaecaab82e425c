// The one procedure by which a table changes, whatever was asked: seal the regions that stop
// serving, derive the new ones, write the catalog, open, publish, close, discard. The write is the
// commit point. Before it only fresh ids are touched, so a crash leaves the old table or the new.
#pragma once

#include <optional>
#include <vector>

#include "actors/coordinator/coordination.hpp"

namespace troupe {

struct table_change {
    table_name table;
    std::optional<table_entry> next; ///< Nothing to drop the table.
    std::vector<derivation> derivations;
};

/// The caller has the table's turn. A failure before the commit is undone.
job<> carry_out(coordination& shared, const table_change& change);

/// Flushes the regions, all at once.
job<> flush_regions(coordination& shared, std::vector<region_id> regions);

} // namespace troupe
