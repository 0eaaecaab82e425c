// The snapshots that a backup or a restore works from, and their segments as files.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "actors/client/client.hpp"
#include "persistence/files/file_system.hpp"
#include "persistence/segment/segment_listing.hpp"

namespace troupe::backup {

/// Named by a prefix and a number. They are dropped with this object, and expire by themselves if
/// the program is killed.
class temporary_snapshots {
public:
    temporary_snapshots(client& cluster, std::string prefix, std::chrono::seconds time_to_live);
    temporary_snapshots(const temporary_snapshots&) = delete;
    temporary_snapshots& operator=(const temporary_snapshots&) = delete;
    ~temporary_snapshots();

    /// Returns its name.
    std::string take(const table_name& table);

private:
    client& cluster_;
    std::string prefix_;
    std::chrono::seconds time_to_live_;
    std::vector<std::string> names_;
};

/// Says so on standard error if it cannot.
void drop_snapshot(client& cluster, const std::string& name);

/// Where a segment can be read.
struct segment_source {
    region_descriptor region; ///< A snapshot's.
    std::uint32_t place = 0;  ///< In its listing.
    segment_identity identity;
    table_name table;
};

/// Its reads throw the node's `error`. The arguments must outlive it.
class remote_segment final : public readable_file {
public:
    remote_segment(client& cluster, const segment_source& source)
        : cluster_(cluster), source_(source) {}

    std::uint64_t size() const override {
        return source_.identity.size;
    }

    void read(std::uint64_t offset, std::span<char> into) const override;

private:
    client& cluster_;
    const segment_source& source_;
};

} // namespace troupe::backup
