// Where the catalog lives: one value, replaced by compare-and-set. Thread-safe. Calls block, for a
// few seconds at most.
#pragma once

#include <memory>

#include "protocol/model/catalog.hpp"

namespace troupe {

class file_system;

class catalog_store {
public:
    virtual ~catalog_store() = default;

    /// What the last completed write stored, or null if there has been none. Cheap if little has
    /// changed since the last call. Throws `error`: data_damaged, or unavailable.
    virtual catalog_ptr load() = 0;

    /// `before` is null for the first write, and `next` has a higher version. Durable on return.
    /// Nothing has changed after `error` (busy), which says that the stored catalog is no longer
    /// `before`, or after (disk_full) or (unavailable). After any other, either may be stored.
    virtual void compare_and_set(const catalog_ptr& before, const catalog_ptr& next) = 0;
};

inline constexpr const char* catalog_file_name = "catalog";

/// The store of a single node: that file, replaced atomically.
std::unique_ptr<catalog_store> make_catalog_file(file_system& files);

/// Whether the data directory has one. A directory with data and no catalog must be refused.
bool catalog_file_exists(file_system& files);

} // namespace troupe
