// A node's commit log, in `log/`. One thread at a time may use it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "persistence/files/file_system.hpp"
#include "persistence/log/log_entry.hpp"

namespace troupe {

class commit_log {
public:
    struct options {
        std::uint64_t file_size = std::uint64_t{32} << 20; ///< A larger group still fits.
    };

    static bool exists(file_system& files);

    /// Replays every entry in order, cuts a torn tail, and makes what it replayed durable. Throws
    /// `error` (data_damaged), naming the file, if bytes that were synced are wrong or missing.
    commit_log(file_system& files, options settings,
               const std::function<void(const log_entry&)>& replay);
    ~commit_log();

    /// Writes buffers of encoded entries as one group, which is durable on return. After `error`
    /// (disk_full) the same call may be made again; after any other the log must not be used.
    void append(std::span<const std::string_view> buffers);

    /// Frees the oldest files, as far as they hold no entry past its region's `flushed` mark.
    void release(const std::function<log_position(region_id)>& flushed);

    /// The regions with entries in the files that must go for the log to fit in `bytes`.
    /// The file being written does not have to go.
    std::vector<region_id> regions_beyond(std::uint64_t bytes) const;

    /// For when the log has been idle a while; closing does it too. Frees the files kept for reuse,
    /// and notes where the log ends, so that even a whole lost sector there is reported as damage.
    void settle();

private:
    struct state;
    std::unique_ptr<state> state_;
};

} // namespace troupe
