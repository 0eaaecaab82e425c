// Which segments each region or snapshot on this node refers to. Thread-safe.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "persistence/files/file_system.hpp"
#include "persistence/read/purge_mark.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/ids.hpp"

namespace troupe {

enum class segment_id : std::uint64_t {};

struct segment_reference {
    segment_id segment{};
    family_id family{};
    key_range range; ///< The rows of the segment that count.
    /// If it was loaded, the sequence of its cells, which state none.
    sequence loaded_at{};
    /// Until a flush covers this load's entry, the reference only keeps the file.
    load_id staged_for{};

    bool operator==(const segment_reference&) const = default;
};

/// All that a region has on disk outside the log.
struct holding {
    std::vector<segment_reference> references;
    sequence flushed{};    ///< The segments hold every write up to this one.
    troupe::epoch epoch{}; ///< Of that write; zero if it was another region's.
    stamp clock{};
    stamp last_major_compaction{};
    std::string nonces;       ///< The region's to read.
    bool incomplete = false;  ///< Some segments have yet to be copied from another node.
    purge_list purges;        ///< Those whose markers the segments may still hold.
    std::string feed_marks{}; ///< The region's to read.

    log_position position() const {
        return {epoch, flushed};
    }

    bool operator==(const holding&) const = default;
};

/// Each region's new holding, or nothing to forget the region.
using manifest_edit = std::map<region_id, std::optional<holding>>;

class manifest {
public:
    /// Opens the manifest, or starts one. Cuts a torn tail; throws `error` (data_damaged), naming
    /// the file, for any other fault.
    explicit manifest(file_system& files);
    ~manifest();

    static bool exists(file_system& files);

    /// What the last completed `apply` left. Never waits for the disk.
    std::map<region_id, std::shared_ptr<const holding>> holdings() const;

    /// Null if the region has none. Never waits for the disk.
    std::shared_ptr<const holding> find(region_id region) const;

    /// Atomic, and durable on return. Returns the segments that lost their last reference. After
    /// `error` (disk_full) nothing has changed; after any other the manifest must not be used.
    std::vector<segment_id> apply(const manifest_edit& edit);

private:
    struct state;
    std::unique_ptr<state> state_;
};

} // namespace troupe
