// Turns a write's log entry into changes, one for each row.
#pragma once

#include "persistence/feed/change_store.hpp"
#include "persistence/log/log_entry.hpp"
#include "persistence/read/store_view.hpp"

namespace troupe {

/// Takes the records that the primary marked as fed, so that all copies record the same whenever
/// they hear of a change of schema.
void record_changes(const log_entry& entry, const store_view& view, change_store& feed);

/// Records a notice of a bulk load, if the table has a feed.
void record_load(const log_entry& entry, const table_schema& schema, const key_range& rows,
                 change_store& feed);

} // namespace troupe
