// The backups in an object store. Any number of programs may take, read and remove them at once,
// with no lock:
//
// - A backup writes a *claim* that names every object it needs, and then checks that the backups
//   whose segments it shares are still there.
// - A removal deletes a backup's record first, and only then reads the claims and the records to
//   learn which segments may go. So one of the two sees the other.
// - A segment's name holds the id of its sender, so no name is ever written by two backups.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "persistence/archive/backup_record.hpp"
#include "persistence/archive/object_store.hpp"

namespace troupe {

class backup_archive {
public:
    /// A backup whose pulse is older has been interrupted.
    static constexpr std::chrono::minutes longest_silence{10};

    explicit backup_archive(object_store& objects) : objects_(objects) {}

    object_store& objects() const {
        return objects_;
    }

    /// The ids in one of the folders `complete` and `claims`, oldest first.
    std::set<std::string> ids_in(const char* folder) const;

    /// Nothing if it is not in the folder. Throws as `backup_record::decode` does.
    std::optional<backup_record> find(const char* folder, const std::string& id) const;

    /// The complete backup with that id, or without one the newest. Throws `error` if there is
    /// none.
    backup_record open(const std::optional<std::string>& id) const;

    [[noreturn]] void throw_no_backup(const std::optional<std::string>& id) const;

    /// Those that have a claim or a pulse, each with whether it is still running by `now`.
    std::map<std::string, bool> unfinished(stamp now) const;

    /// The time by the store's clock, which it learns by writing an object.
    stamp clock() const;

    /// The size of each object in the folder `segments`.
    std::map<std::string, std::uint64_t> segment_sizes() const;

    /// Throws `error` (data_damaged), naming the first of the segments that is missing or has
    /// another size.
    void check_present(const backup_record& record, const std::set<segment_identity>& wanted) const;

    /// Ends a backup's existence, complete or not. Its segments stay until a `sweep`.
    void forget(const std::string& id) const;

    /// Forgets the interrupted backups, and removes the segments that no other needs. Returns their
    /// bytes. Removes none if a record is damaged, and throws.
    std::uint64_t sweep() const;

private:
    /// The segments that claims and records name.
    std::set<std::string> find_needed() const;

    object_store& objects_;
};

} // namespace troupe
