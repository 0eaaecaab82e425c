#include "cli/backup/staging_table.hpp"

#include <chrono>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "cli/backup/common.hpp"
#include "cli/backup/snapshots.hpp"
#include "persistence/files/checksum.hpp"
#include "protocol/model/digits.hpp"

namespace troupe::backup {

namespace {

constexpr std::string_view name_prefix = "incomplete-restore-";
constexpr std::chrono::seconds patience{20};

/// A name may be as long as the limit, so the target is named by a hash.
std::string prefix_for(const table_name& target) {
    return fmt::format("{}{:016x}-", name_prefix, checksum(target.text(), 0));
}

void drop_if_there(client& cluster, const table_name& name) {
    persist(patience, [&] {
        const catalog_ptr contents = cluster.administer(admin::read_catalog{});
        const auto found = contents->tables.find(name);
        if (found == contents->tables.end()) {
            return;
        }
        if (found->second->enabled) {
            cluster.administer(admin::disable_table{name});
        }
        cluster.administer(admin::drop_table{name});
    });
}

table_schema renamed(table_schema schema, const table_name& name) {
    schema.name = name;
    schema.id = {};
    for (family_schema& family : schema.families) {
        family.id = {};
    }
    return schema;
}

} // namespace

staging_table::staging_table(client& cluster, const archived_table& source, table_name target)
    : cluster_(cluster), source_(source), target_(std::move(target)),
      name_{target_.name_space, prefix_for(target_) + random_hex(8)} {
    const catalog_ptr contents = cluster_.administer(admin::read_catalog{});
    for (const auto& [name, table] : contents->tables) {
        if (name.qualifier.starts_with(prefix_for(target_))) {
            drop_if_there(cluster_, name);
        }
    }
    for (const auto& [name, snapshot] : contents->snapshots) {
        if (name.starts_with(prefix_for(target_))) {
            drop_snapshot(cluster_, name);
        }
    }
    admin::create_table request{renamed(source.schema, name_)};
    for (const char* attribute :
         {"SPLIT_ENABLED", "MERGE_ENABLED", "COMPACTION_ENABLED", "READONLY"}) {
        request.schema.attributes[attribute] = "false";
    }
    for (const archived_region& region : source.regions) {
        if (!region.start.empty()) {
            request.split_keys.push_back(region.start);
        }
    }
    cluster_.administer(std::move(request));
}

staging_table::~staging_table() {
    try {
        drop_if_there(cluster_, name_);
    } catch (const error& failure) {
        fmt::print(stderr, "troupe: drop the table {}, which is left over: {}\n",
                   quote(name_.text()), failure.what());
    }
}

bool staging_table::is_one(const table_name& name) {
    return name.qualifier.starts_with(name_prefix);
}

void staging_table::publish(bool replace) {
    temporary_snapshots snapshots(cluster_, name_.qualifier, std::chrono::hours(24));
    std::string whole;
    persist(patience, [&] {
        // Disabled, it neither splits nor compacts once its own settings allow that.
        if (cluster_.administer(admin::locate_table{name_})->enabled) {
            cluster_.administer(admin::disable_table{name_});
        }
        cluster_.administer(admin::alter_table{renamed(source_.schema, name_)});
        whole = snapshots.take(name_);
    });
    // The snapshot has the data now, and the namespace's quota need not hold it twice.
    drop_if_there(cluster_, name_);
    // Trying first shows that we have the right to clone, before anything is dropped.
    const admin::clone_snapshot clone{whole, target_};
    try {
        cluster_.administer(clone);
    } catch (const error& failure) {
        if (!replace || failure.code() != error_code::table_exists) {
            throw;
        }
        drop_if_there(cluster_, target_);
        if (const auto second = attempt([&] { return cluster_.administer(clone); }); !second.ok()) {
            throw error(second.error().code(),
                        fmt::format("the old table {} is dropped, and the restored one may not be "
                                    "there; run the restore again: {}",
                                    quote(target_.text()), second.error().what()));
        }
    }
}

} // namespace troupe::backup
