// A node's segment files and the manifest that says who refers to them. Thread-safe. Calls block
// on the disk unless they say otherwise.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <vector>

#include "persistence/segment/incoming_segment.hpp"
#include "persistence/segment/segment_writer.hpp"

namespace troupe {

/// Within the data directory.
std::string segment_file_name(segment_id id);

class segment_store {
public:
    /// Removes the files that the manifest does not name. Throws `error` if one that it names is
    /// missing.
    segment_store(file_system& files, std::size_t cache_capacity);

    /// For reading holdings, which never blocks.
    const manifest& records() const {
        return manifest_;
    }

    block_cache& cache() {
        return cache_;
    }

    /// Opens the segment, unless it is open. Throws `error` if it is missing or damaged.
    std::shared_ptr<const segment> open(segment_id id, const family_settings& settings);

    std::unique_ptr<segment_writer> create(const family_settings& settings, bool displace);

    /// For a segment that another node has written.
    std::unique_ptr<incoming_segment> receive(const family_settings& settings);

    /// Makes the edit that `plan` returns, with no other between the two. `written` are new
    /// segments; those that the edit does not refer to, or all if it fails, are removed.
    void commit(const std::vector<std::shared_ptr<const segment>>& written,
                const std::function<manifest_edit()>& plan);

    /// Removes the files that have lost their last reference and their last reader.
    void collect_garbage();

    /// Never blocks.
    bool has_garbage() const {
        return has_garbage_;
    }

    /// Reads the slice into the cache while it has room to spare. A damaged block is left for the
    /// read that needs it to report.
    static void warm(const segment_slice& slice, const std::stop_token& stop);

private:
    void retire(const std::vector<segment_id>& ids);

    file_system& files_;
    block_cache cache_;
    manifest manifest_;
    std::atomic<std::uint64_t> last_id_ = 0;

    std::mutex commit_mutex_;
    std::mutex mutex_;
    std::map<segment_id, std::shared_ptr<const segment>> open_;
    std::map<segment_id, std::shared_ptr<const segment>> garbage_; ///< Null if never opened.
    std::atomic<bool> has_garbage_ = false;
};

} // namespace troupe
