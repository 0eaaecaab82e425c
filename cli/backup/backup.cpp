#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "actors/client/permissions.hpp"
#include "cli/backup/common.hpp"
#include "cli/backup/parallel_copy.hpp"
#include "cli/backup/snapshots.hpp"
#include "cli/backup/staging_table.hpp"
#include "cli/transfer/terminal.hpp"
#include "persistence/archive/backup_draft.hpp"
#include "protocol/model/region_task.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe {

namespace backup {
namespace {

std::string snapshot_prefix(const std::string& id) {
    return "troupe-backup-" + id;
}

std::set<table_name> choose_tables(const catalog& contents, const backup_options& options) {
    std::set<table_name> chosen;
    for (const std::string& name : options.tables) {
        chosen.insert(contents.table(table_name::parse(name))->schema->name);
    }
    for (const auto& [name, table] : contents.tables) {
        if (options.tables.empty() && !staging_table::is_one(name)) {
            chosen.insert(name);
        }
    }
    return chosen;
}

/// "All tables" are those that the user can see, which must not pass for the whole cluster.
void check_sees_all(client& cluster, const backup_options& options) {
    if (!options.tables.empty() || is_permitted(cluster, rights::admin)) {
        return;
    }
    if (choose_tables(*cluster.administer(admin::read_catalog{}), options).empty()) {
        throw error(error_code::access_denied,
                    "this user can see no table to back up; grant it ADMIN on the tables");
    }
    fmt::print(stderr, "troupe: without ADMIN on the cluster, the backup leaves out the tables and "
                       "namespace properties that this user cannot see\n");
}

/// A backup that was killed could not drop its own.
void drop_snapshots_of_interrupted(client& cluster, const backup_archive& archive) {
    const std::map<std::string, bool> unfinished = archive.unfinished(archive.clock());
    const catalog_ptr contents = cluster.administer(admin::read_catalog{});
    for (const auto& [name, snapshot] : contents->snapshots) {
        for (const auto& [id, running] : unfinished) {
            if (!running && name.starts_with(snapshot_prefix(id))) {
                drop_snapshot(cluster, name);
            }
        }
    }
}

/// One try at a backup, with snapshots of its own.
class backup_run {
public:
    backup_run(client& cluster, const backup_archive& archive, const backup_options& options,
               const std::string& id)
        : cluster_(cluster), options_(options), draft_(archive, id),
          snapshots_(cluster, snapshot_prefix(id),
                     std::chrono::ceil<std::chrono::seconds>(
                         std::chrono::duration<double, std::ratio<3600>>(options.max_hours))) {}

    backup_record run() {
        const std::vector<std::string> names = take_snapshots();
        send(draft_.claim(describe(names), options_.full));
        return draft_.commit();
    }

private:
    /// All before any is read, so that they are close in time.
    std::vector<std::string> take_snapshots() {
        std::vector<std::string> names;
        for (const table_name& table :
             choose_tables(*cluster_.administer(admin::read_catalog{}), options_)) {
            transfer::check_interruption();
            auto taken = attempt([&] { return snapshots_.take(table); });
            if (taken.ok() || !options_.tables.empty() ||
                taken.error().code() != error_code::table_not_found) {
                names.push_back(std::move(taken).value());
            }
        }
        return names;
    }

    backup_record describe(const std::vector<std::string>& snapshot_names) {
        const catalog_ptr contents = cluster_.administer(admin::read_catalog{});
        backup_record record{.cluster_id = contents->cluster_id};
        if (options_.tables.empty()) {
            record.namespaces = contents->namespaces;
        }
        for (const std::string& name : snapshot_names) {
            const auto found = contents->snapshots.find(name);
            if (found == contents->snapshots.end()) {
                throw error(error_code::snapshot_not_found,
                            fmt::format("the snapshot {} was dropped during the backup", name));
            }
            const std::string& name_space = found->second.table->schema->name.name_space;
            const auto listed = contents->namespaces.find(name_space);
            record.namespaces[name_space] =
                listed == contents->namespaces.end() ? attribute_map() : listed->second;
            record.tables.push_back(describe_table(found->second));
        }
        return record;
    }

    archived_table describe_table(const snapshot_entry& snapshot) {
        archived_table table{*snapshot.table->schema, snapshot.created};
        for (const region_descriptor& region : snapshot.table->regions) {
            transfer::check_interruption();
            segment_listing listing;
            // The region's node may be a moment behind the catalog.
            persist(std::chrono::seconds(2), [&] {
                listing = segment_listing::decode(cluster_.perform(region, tasks::list_segments{}));
            });
            for (std::uint32_t place = 0; const listed_segment& segment : listing.segments) {
                sources_.insert(
                    {segment.identity, {region, place++, segment.identity, table.schema.name}});
            }
            table.regions.push_back({region.range.start, std::move(listing)});
        }
        return table;
    }

    void send(const std::set<segment_identity>& lacking) {
        std::vector<segment_identity> largest_first(lacking.begin(), lacking.end());
        std::ranges::sort(largest_first, std::greater(), &segment_identity::size);
        std::uint64_t total = 0;
        for (const segment_identity& segment : lacking) {
            total += segment.size;
        }
        parallel_copy copy(options_, total);
        copy.run(largest_first.size(), [&](std::size_t number) {
            const segment_source& source = sources_.at(largest_first[number]);
            const remote_segment remote(cluster_, source);
            try {
                draft_.send(
                    source.identity, metered_file(remote, copy),
                    fmt::format("a node's segment of table {}", quote(source.table.text())));
            } catch (const error& failure) {
                throw with_advice(failure, "run `troupe check`");
            }
        });
    }

    client& cluster_;
    const backup_options& options_;
    backup_draft draft_;
    temporary_snapshots snapshots_;
    std::map<segment_identity, segment_source> sources_;
};

} // namespace
} // namespace backup

int run_backup(const backup_options& options) {
    const std::unique_ptr<object_store> objects = open_object_store(options.location);
    const backup_archive archive(*objects);
    client cluster(options.connection);
    const transfer::interruption_scope interruptions;
    backup::check_sees_all(cluster, options);
    backup::drop_snapshots_of_interrupted(cluster, archive);

    const auto deadline = std::chrono::steady_clock::now() +
                          std::chrono::duration<double, std::ratio<3600>>(options.max_hours);
    std::vector<std::string> tries;
    backup_record record;
    // Another node has other segments, so a failover means a new try. It shares what was sent.
    backup::persist(options.connection.timeout, [&] {
        if (!tries.empty() && std::chrono::steady_clock::now() > deadline) {
            throw error(error_code::snapshot_expired,
                        "the backup has outlasted its snapshots; raise --max-hours and run it "
                        "again, and it goes on from here");
        }
        tries.push_back(new_backup_id(wall_clock()));
        record = backup::backup_run(cluster, archive, options, tries.back()).run();
    });
    tries.pop_back();
    for (const std::string& id : tries) {
        archive.forget(id);
    }
    fmt::print("Backup {} is complete: {}, {}, of which {} sent.\n", record.id,
               transfer::counted(record.tables.size(), "table"),
               backup::size_text(record.total_bytes()), backup::size_text(record.own_bytes()));
    return 0;
}

} // namespace troupe
