// A backup that is being written: `claim`, `send` each segment that it returns, and `commit`. One
// that ends sooner never looks complete, and the next backup shares the segments that it sent.
#pragma once

#include <set>
#include <string>
#include <thread>

#include "persistence/archive/backup_archive.hpp"

namespace troupe {

class backup_draft {
public:
    /// Keeps its pulse fresh, on a thread of its own, until it is destroyed.
    backup_draft(const backup_archive& archive, std::string id);
    backup_draft(const backup_draft&) = delete;
    backup_draft& operator=(const backup_draft&) = delete;
    ~backup_draft();

    /// Sets the record's id and senders. Returns the segments that the archive lacks, or with
    /// `full` all of them. Throws `error` (busy) if a backup that it meant to share with has gone.
    std::set<segment_identity> claim(backup_record record, bool full);

    /// Checks every checksum on the way, and throws `error` (data_damaged), naming `source_name`,
    /// rather than store a damaged segment. Thread-safe.
    void send(const segment_identity& segment, const readable_file& source,
              const std::string& source_name) const;

    /// The backup is complete and durable on return.
    const backup_record& commit();

private:
    std::set<std::string> share_segments();
    void check_claim_stands() const;

    const backup_archive& archive_;
    std::string id_;
    backup_record record_;
    std::jthread pulse_;
};

} // namespace troupe
