// How grants follow what they are on: they come and go in the same change of the catalog.
#pragma once

#include <string>

#include "actors/coordinator/catalog_draft.hpp"
#include "protocol/model/permission.hpp"

namespace troupe {

/// Gives a table's creator every right on it. Does nothing if nobody is named.
void grant_to_creator(catalog_draft& draft, const table_name& table, const std::string& creator);

/// Drops the grants within a namespace or a table that are on what is no more.
void drop_stale_grants(catalog_draft& draft, const scope& within);

void save_grants(catalog_draft& draft, const table_name& table, const std::string& snapshot);

/// Adds those that were saved with the snapshot to the table's.
void restore_grants(catalog_draft& draft, const std::string& snapshot, const table_name& table);

void drop_saved_grants(catalog_draft& draft, const std::string& snapshot);

} // namespace troupe
