// Reads a region of a backup as a major compaction would: its segments merged, and its purges
// carried out. What is left means the same in any region.
#pragma once

#include <functional>
#include <string_view>

#include "cli/backup/parallel_copy.hpp"
#include "persistence/archive/backup_record.hpp"
#include "persistence/archive/object_store.hpp"

namespace troupe::backup {

struct region_source {
    object_store& objects;
    const backup_record& record;
    const archived_table& table;
    const archived_region& region;
};

/// Passes on the cells as a load takes them, family by family. Checks each block before it uses
/// it, and throws `error` (data_damaged), naming the object.
void read_region(const region_source& source, parallel_copy& copy,
                 const std::function<void(std::string_view row, const cell&)>& consume);

} // namespace troupe::backup
