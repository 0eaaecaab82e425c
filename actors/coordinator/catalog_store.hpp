// Where the coordinator's state lives: one value, replaced by compare-and-set. Calls block.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "protocol/model/catalog.hpp"

namespace troupe {

class file_system;

struct stored_catalog {
    catalog_ptr catalog;
    /// Ids below this may be in use, even if the catalog does not name them.
    std::uint64_t id_limit = 1;
};

class catalog_store {
public:
    virtual ~catalog_store() = default;

    /// If none is stored yet, stores and returns that of a new cluster. Throws `error`
    /// (data_damaged), naming the file, if it is damaged.
    virtual stored_catalog load() = 0;

    /// Durable on return. After `error` (disk_full), or (busy) when the stored catalog's version
    /// is not `expected_version`, nothing has changed. After any other, either may be stored.
    virtual void compare_and_set(std::uint64_t expected_version, const stored_catalog& next) = 0;
};

/// The store of a single node: the file `catalog`, replaced atomically.
std::unique_ptr<catalog_store> make_catalog_file(file_system& files);

/// Whether the data directory has one. A directory with data and no catalog must be refused.
bool catalog_file_exists(file_system& files);

/// Those of all tables and snapshots, sorted. At start-up the node discards any other region.
std::vector<region_id> named_regions(const catalog& contents);

} // namespace troupe
