// What each region belongs to. That never changes, so the index is made anew only when it is asked
// for a region that it lacks.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include <absl/container/flat_hash_map.h>

#include "protocol/model/catalog.hpp"

namespace troupe::security {

struct region_owner {
    table_name table;
    std::string snapshot; ///< Empty for a region of the table itself.
};

using region_owner_ptr = std::shared_ptr<const region_owner>;

class region_index {
public:
    /// Null if the catalog has no such region.
    region_owner_ptr find(const catalog& contents, region_id region) {
        if (!owners_.contains(region) && version_ != contents.version) {
            version_ = contents.version;
            owners_.clear();
            for (const auto& [name, table] : contents.tables) {
                add(*table, {});
            }
            for (const auto& [name, snapshot] : contents.snapshots) {
                add(*snapshot.table, name);
            }
        }
        const auto found = owners_.find(region);
        return found != owners_.end() ? found->second : nullptr;
    }

private:
    void add(const table_entry& table, const std::string& snapshot) {
        const auto owner =
            std::make_shared<region_owner>(region_owner{table.schema->name, snapshot});
        for (const region_descriptor& region : table.regions) {
            owners_.emplace(region.id, owner);
        }
    }

    std::uint64_t version_ = 0;
    absl::flat_hash_map<region_id, region_owner_ptr> owners_;
};

} // namespace troupe::security
