// Listing, verifying and removing backups. None of it needs a node.
#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "cli/backup/common.hpp"
#include "cli/backup/parallel_copy.hpp"
#include "cli/transfer/terminal.hpp"
#include "persistence/archive/backup_archive.hpp"
#include "persistence/archive/checked_segment.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe {

namespace {

constexpr int found_damage = 2;

/// Throws a failure that says nothing about the backup itself, such as a store that is down.
std::string fault_in(const error& failure, std::string_view advice) {
    if (failure.code() != error_code::data_damaged && failure.code() != error_code::unsupported) {
        throw error(failure);
    }
    return backup::with_advice(failure, advice).what();
}

std::string describe(const backup_record& record) {
    std::string tables;
    for (const archived_table& table : record.tables) {
        tables += ' ' + printable(table.schema.name.text());
    }
    return fmt::format("{:<11}  {:>9}  {:>9} {}", "complete",
                       backup::size_text(record.total_bytes()),
                       backup::size_text(record.own_bytes()), tables);
}

struct stored_segment {
    segment_identity identity;
    std::vector<std::string> backups;
};

/// Reads each object once, however many backups share it. Returns the backups that are damaged.
std::set<std::string> verify_segments(object_store& objects, const archive_options& options,
                                      const std::map<std::string, stored_segment>& segments) {
    const std::vector<std::pair<std::string, stored_segment>> jobs(segments.begin(),
                                                                   segments.end());
    std::uint64_t bytes = 0;
    for (const auto& [name, segment] : jobs) {
        bytes += segment.identity.size;
    }
    std::vector<std::string> faults(jobs.size());
    backup::parallel_copy copy(options, bytes);
    copy.run(jobs.size(), [&](std::size_t job) {
        const auto& [name, segment] = jobs[job];
        try {
            const std::unique_ptr<readable_file> object = open_object(objects, name);
            const backup::metered_file metered(*object, copy);
            stream_file(checked_segment(metered, segment.identity, objects.url_of(name),
                                        segment_origin::outside),
                        [](std::string_view) {});
        } catch (const error& failure) {
            faults[job] = fault_in(failure, "take the next backup with --full");
        }
    });
    std::set<std::string> damaged;
    for (std::size_t job = 0; job < jobs.size(); ++job) {
        if (!faults[job].empty()) {
            fmt::print("{}\n", faults[job]);
            damaged.insert(jobs[job].second.backups.begin(), jobs[job].second.backups.end());
        }
    }
    return damaged;
}

/// Those in which every table has `keep` newer backups. A table is known by its cluster too.
std::set<std::string> outdated(const backup_archive& archive, std::size_t keep) {
    std::set<std::string> ids = archive.ids_in(archive_folder::complete);
    std::map<std::pair<std::string, table_name>, std::size_t> newer;
    for (const std::string& id : std::vector(ids.rbegin(), ids.rend())) {
        const backup_record record =
            archive.find(archive_folder::complete, id).value_or(backup_record{});
        for (const archived_table& table : record.tables) {
            if (++newer[{record.cluster_id, table.schema.name}] <= keep) {
                ids.erase(id);
            }
        }
    }
    return ids;
}

void check_removable(const backup_archive& archive, const std::vector<std::string>& ids) {
    const std::map<std::string, bool> unfinished = archive.unfinished(archive.clock());
    const std::set<std::string> complete = archive.ids_in(archive_folder::complete);
    for (const std::string& id : ids) {
        const auto found = unfinished.find(id);
        if (complete.contains(id) || (found != unfinished.end() && !found->second)) {
            continue;
        }
        throw error(error_code::invalid_argument,
                    found == unfinished.end()
                        ? fmt::format("there is no backup {}; see `troupe backups list`", quote(id))
                        : fmt::format("backup {} is running, or was less than {} minutes ago", id,
                                      backup_archive::longest_silence.count()));
    }
}

} // namespace

int run_list_backups(const upkeep_options& options) {
    const std::unique_ptr<object_store> objects = open_object_store(options.location);
    const backup_archive archive(*objects);
    std::map<std::string, std::string> lines;
    // By our own clock, so that listing needs no right to write.
    for (const auto& [id, running] : archive.unfinished(wall_clock())) {
        lines[id] = running ? "running" : "interrupted";
    }
    for (const std::string& id : archive.ids_in(archive_folder::complete)) {
        try {
            if (const auto record = archive.find(archive_folder::complete, id)) {
                lines[id] = describe(*record);
            }
        } catch (const error& failure) {
            lines[id] = fault_in(failure, "remove it");
        }
    }
    if (lines.empty()) {
        fmt::print("{} has no backups.\n", objects->url_of(""));
        return 0;
    }
    fmt::print("{:<25}  {:<11}  {:>9}  {:>9}  TABLES\n", "BACKUP", "STATE", "SIZE", "SENT");
    for (const auto& [id, line] : lines) {
        fmt::print("{}  {}\n", id, line);
    }
    return 0;
}

int run_verify_backups(const upkeep_options& options) {
    const std::unique_ptr<object_store> objects = open_object_store(options.location);
    const backup_archive archive(*objects);
    std::set<std::string> ids(options.backups.begin(), options.backups.end());
    if (ids.empty()) {
        ids = archive.ids_in(archive_folder::complete);
    }
    if (ids.empty()) {
        archive.throw_no_backup(std::nullopt);
    }
    std::set<std::string> damaged;
    std::map<std::string, stored_segment> segments;
    for (const std::string& id : ids) {
        try {
            const backup_record record = archive.open(id);
            for (const auto& [identity, sender] : record.senders) {
                stored_segment& segment = segments[segment_object(sender, identity)];
                segment.identity = identity;
                segment.backups.push_back(id);
            }
        } catch (const error& failure) {
            fmt::print("{}\n", fault_in(failure, "remove it"));
            damaged.insert(id);
        }
    }
    damaged.merge(verify_segments(*objects, options, segments));
    for (const std::string& id : ids) {
        fmt::print("Backup {} is {}.\n", id, damaged.contains(id) ? "DAMAGED" : "intact");
    }
    return damaged.empty() ? 0 : found_damage;
}

int run_remove_backups(const upkeep_options& options) {
    const std::unique_ptr<object_store> objects = open_object_store(options.location);
    const backup_archive archive(*objects);
    try {
        check_removable(archive, options.backups);
        const std::set<std::string> ids =
            options.keep ? outdated(archive, *options.keep)
                         : std::set(options.backups.begin(), options.backups.end());
        for (const std::string& id : ids) {
            archive.forget(id);
        }
        fmt::print("Removed {} and freed {}.\n", transfer::counted(ids.size(), "backup"),
                   backup::size_text(archive.sweep()));
    } catch (const error& failure) {
        throw backup::with_advice(failure, "no space is freed until it is removed by its id");
    }
    return 0;
}

} // namespace troupe
