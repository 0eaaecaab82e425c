// A node's data directory as a whole: recovery from it, and the edits that span regions.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "actors/coordinator/catalog_store.hpp"
#include "actors/coordinator/region_host.hpp"
#include "actors/node/node_settings.hpp"
#include "actors/region/environment.hpp"
#include "persistence/log/commit_log.hpp"
#include "persistence/segment/segment_store.hpp"

namespace troupe {

class region_store;

/// Thread-safe, but for `take_store`, which one thread calls.
class node_storage {
public:
    /// Reads the catalog and the manifest, and replays the log. Throws `error` if the directory is
    /// damaged or incomplete.
    node_storage(file_system& files, const node_settings& settings);
    ~node_storage();

    /// What the log held for the region, or else a new store over what the manifest holds.
    std::shared_ptr<region_store> take_store(const region_descriptor& region,
                                             std::shared_ptr<const table_schema> schema);

    /// The log need not keep the region's entries up to this one. Never blocks.
    sequence flushed(region_id region);

    // As in `region_host`. They block.
    void derive(const std::vector<derivation>& derivations);
    void discard(const std::vector<region_id>& regions);

    const bool is_new;
    const std::unique_ptr<catalog_store> catalog_file;
    segment_store segments;
    region_resources resources;
    stored_catalog loaded_catalog;
    std::unique_ptr<commit_log> log;

private:
    void recover(file_system& files, const commit_log::options& log_options);

    std::map<region_id, std::shared_ptr<region_store>> recovered_;
    std::mutex mutex_;
    std::set<region_id> live_;
};

} // namespace troupe
