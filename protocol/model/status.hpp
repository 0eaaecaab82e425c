// What the nodes report of themselves and of their copies.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/model/catalog.hpp"

namespace troupe {

struct stored_file {
    family_id family{};
    std::string name; ///< Within the data directory.
};

struct region_status {
    region_id id{};
    std::uint64_t memstore_bytes = 0;
    std::uint64_t stored_bytes = 0;
    std::uint64_t segments = 0;
    std::uint64_t reads = 0;
    std::uint64_t writes = 0;
    bool compacting = false;
    stamp last_major_compaction{};
    std::vector<stored_file> files;
    bool primary = true;
    bool serving = true; ///< For a primary, whether it takes requests now.
    bool whole = true;   ///< False while it is damaged or still being copied.
    sequence committed{};
};

struct node_status {
    node_id id{};
    bool reachable = true; ///< If not, nothing below is known.
    std::string version;
    stamp started{};
    std::uint64_t memory_budget = 0;
    std::uint64_t memory_used = 0;
    std::vector<region_status> regions; ///< Its copies of the regions that should serve.
    bool reaches_zookeeper = true;
};

struct cluster_status {
    catalog_ptr catalog;
    std::vector<node_status> nodes; ///< Each of the catalog's, or the single node.
};

struct check_report {
    std::uint64_t regions = 0;
    std::uint64_t copies = 0;
    std::vector<std::string> faults; ///< A line each, with what is being done or what to do.
};

} // namespace troupe
