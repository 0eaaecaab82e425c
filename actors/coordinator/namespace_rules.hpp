// What a namespace allows.
#pragma once

#include "actors/coordinator/catalog_draft.hpp"

namespace troupe {

/// Throws `error` if the table's namespace is missing, or if adding the table, or the regions that
/// it gains, would pass the namespace's quota.
void check_namespace_admits(const catalog& contents, const table_entry& table);

/// Adds or replaces the table, if its namespace admits it.
void put_table(catalog_draft& draft, table_entry table);

} // namespace troupe
