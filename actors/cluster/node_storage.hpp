// A node's data directory as a whole: recovery from it, and the edits that span regions.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "actors/node/node_settings.hpp"
#include "actors/region/environment.hpp"
#include "persistence/log/commit_log.hpp"
#include "persistence/segment/segment_store.hpp"

namespace troupe {

class region_store;

/// Thread-safe, but for the stores, which one thread takes.
class node_storage {
public:
    /// Reads the manifest and replays the log, or starts both. Throws `error` if they are damaged.
    node_storage(file_system& files, const node_settings& settings, const catalog& contents,
                 node_id self, stamp now);
    ~node_storage();

    /// Throws `error` (data_damaged) unless the directory is whole, or holds no data. The file
    /// `marker` is the last to be made in a new one.
    static void check_parts(file_system& files, const std::string& marker);

    /// What the log held for the region, or else a new store over what the manifest holds.
    std::shared_ptr<region_store> take_store(const region_descriptor& region,
                                             std::shared_ptr<const table_schema> schema);

    void forget_untaken_stores();

    /// Those that it holds anything for. Never blocks.
    std::vector<region_id> regions();

    /// The log need not keep the region's entries up to this one. Never blocks.
    log_position flushed(region_id region);

    /// What counts against the memory setting.
    std::uint64_t memory_used();

    // Atomic and durable. They block.
    void derive(const node_call::derive& request);
    void discard(const std::vector<region_id>& regions);

    segment_store segments;
    region_resources resources;
    std::unique_ptr<commit_log> log;

private:
    std::map<region_id, std::shared_ptr<region_store>> recovered_;
    std::mutex mutex_;
    std::set<region_id> live_;
};

} // namespace troupe
