// All that a backup consists of, apart from the bytes of its segments. docs/backups.md has the
// format.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "persistence/segment/segment_listing.hpp"
#include "protocol/model/schema.hpp"

namespace troupe {

struct archived_region {
    std::string start; ///< It ends where the next starts.
    segment_listing contents;
};

struct archived_table {
    table_schema schema;
    stamp taken{}; ///< When its snapshot was.
    std::vector<archived_region> regions;
};

struct backup_record {
    std::string id;
    std::string cluster_id;
    std::map<std::string, attribute_map, std::less<>> namespaces;
    std::vector<archived_table> tables;
    /// For each segment that a region lists, the id of the backup that sent it.
    std::map<segment_identity, std::string> senders;

    /// The name of the object that holds one of `senders`.
    std::string object_of(const segment_identity& segment) const;

    std::uint64_t total_bytes() const;

    /// Of the segments that this backup sent itself.
    std::uint64_t own_bytes() const;

    std::string encode() const;

    /// Throws `error`, naming `url`: data_damaged, or unsupported for another version.
    static backup_record decode(std::string_view bytes, const std::string& url);
};

/// Such as `20270104-153000-250ab3f9c`. Ids sort by their time, which is in UTC.
std::string new_backup_id(stamp now);

bool is_backup_id(std::string_view text);

/// The folders of an archive. Each name in them starts with a backup's id.
namespace archive_folder {
inline constexpr const char* complete = "backups";
inline constexpr const char* claims = "claims";
inline constexpr const char* pulses = "pulses";
inline constexpr const char* segments = "segments";
} // namespace archive_folder

std::string segment_object(std::string_view sender, const segment_identity& segment);

} // namespace troupe
