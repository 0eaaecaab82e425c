#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "actors/client/load_sender.hpp"
#include "cli/backup/common.hpp"
#include "cli/backup/region_reader.hpp"
#include "cli/backup/staging_table.hpp"
#include "cli/transfer/terminal.hpp"
#include "persistence/archive/backup_archive.hpp"

namespace troupe {

namespace backup {
namespace {

struct choice {
    const archived_table* source = nullptr;
    table_name target;
};

choice parse_choice(const backup_record& record, std::string_view text) {
    const std::size_t equals = text.find('=');
    const table_name name = table_name::parse(text.substr(0, equals));
    for (const archived_table& table : record.tables) {
        if (table.schema.name == name) {
            return {&table,
                    equals == text.npos ? name : table_name::parse(text.substr(equals + 1))};
        }
    }
    throw error(error_code::table_not_found,
                fmt::format("backup {} has no table {}; choose another with --backup", record.id,
                            quote(name.text())));
}

class restore_run {
public:
    restore_run(client& cluster, const backup_archive& archive, const restore_options& options)
        : cluster_(cluster), archive_(archive), options_(options),
          record_(archive.open(options.backup)) {
        for (const std::string& text : options.tables) {
            choices_.push_back(parse_choice(record_, text));
        }
        for (const archived_table& table : record_.tables) {
            if (options.tables.empty()) {
                choices_.push_back({&table, table.schema.name});
            }
        }
    }

    /// No table gets its name before all are loaded.
    void run() {
        const catalog_ptr contents = cluster_.administer(admin::read_catalog{});
        check_targets(*contents);
        const std::uint64_t bytes = check_segments();
        create_namespaces(*contents);
        for (const choice& each : choices_) {
            transfer::check_interruption();
            staged_.emplace_back(cluster_, *each.source, each.target);
        }
        load_tables(bytes);
        for (std::size_t number = 0; number < choices_.size(); ++number) {
            try {
                staged_[number].publish(options_.replace);
            } catch (const error&) {
                for (std::size_t before = 0; before < number; ++before) {
                    fmt::print("Restored {}.\n", quote(choices_[before].target.text()));
                }
                throw;
            }
        }
        fmt::print("Restored {}, {}, from backup {}.\n",
                   transfer::counted(choices_.size(), "table"), size_text(bytes), record_.id);
    }

private:
    void check_targets(const catalog& contents) const {
        std::set<table_name> targets;
        for (const choice& each : choices_) {
            const std::string name = quote(each.target.text());
            if (!targets.insert(each.target).second) {
                throw error(error_code::invalid_argument,
                            fmt::format("two tables cannot both be restored as {}", name));
            }
            if (!options_.replace && contents.tables.contains(each.target)) {
                throw error(error_code::table_exists,
                            fmt::format("table {} exists; restore it under another name, as "
                                        "TABLE=NEW_NAME, or give --replace",
                                        name));
            }
        }
    }

    /// Returns their bytes.
    std::uint64_t check_segments() const {
        std::set<segment_identity> segments;
        std::uint64_t bytes = 0;
        for (const choice& each : choices_) {
            for (const archived_region& region : each.source->regions) {
                for (const listed_segment& segment : region.contents.segments) {
                    bytes += segments.insert(segment.identity).second ? segment.identity.size : 0;
                }
            }
        }
        archive_.check_present(record_, segments);
        return bytes;
    }

    void create_namespaces(const catalog& contents) const {
        auto wanted = options_.tables.empty() ? record_.namespaces : decltype(record_.namespaces)();
        for (const choice& each : choices_) {
            const auto archived = record_.namespaces.find(each.target.name_space);
            wanted[each.target.name_space] =
                archived == record_.namespaces.end() ? attribute_map() : archived->second;
        }
        for (const auto& [name, properties] : wanted) {
            if (!contents.namespaces.contains(name)) {
                cluster_.administer(admin::create_namespace{name, properties});
            }
        }
    }

    void load_tables(std::uint64_t bytes) {
        std::vector<std::pair<std::size_t, const archived_region*>> regions;
        for (std::size_t number = 0; number < choices_.size(); ++number) {
            for (const archived_region& region : choices_[number].source->regions) {
                if (!region.contents.segments.empty()) {
                    regions.emplace_back(number, &region);
                }
            }
        }
        parallel_copy copy(options_, bytes);
        copy.run(regions.size(), [&](std::size_t job) {
            const auto [number, region] = regions[job];
            load_region({archive_.objects(), record_, *choices_[number].source, *region},
                        staged_[number].name(), copy);
        });
    }

    void load_region(const region_source& source, const table_name& table, parallel_copy& copy) {
        const auto locate = [&] {
            return cluster_.administer(admin::locate_table{table})
                ->region_holding(source.region.start);
        };
        bool may_have_committed = false;
        const auto load_once = [&] {
            if (may_have_committed) {
                cluster_.administer(admin::truncate_region{locate().id});
                may_have_committed = false;
            }
            load_sender load(
                [this, region = locate()](auto task, auto reply) {
                    cluster_.submit(region, std::move(task), std::move(reply));
                },
                copy.stop_token());
            read_region(source, copy,
                        [&](std::string_view row, const cell& next) { load.add(row, next); });
            may_have_committed = true;
            load.commit();
        };
        persist(options_.connection.timeout, load_once, copy.stop_token());
    }

    client& cluster_;
    const backup_archive& archive_;
    const restore_options& options_;
    backup_record record_;
    std::vector<choice> choices_;
    std::deque<staging_table> staged_; ///< One for each choice.
};

} // namespace
} // namespace backup

int run_restore(const restore_options& options) {
    const std::unique_ptr<object_store> objects = open_object_store(options.location);
    const backup_archive archive(*objects);
    client cluster(options.connection);
    const transfer::interruption_scope interruptions;
    try {
        backup::restore_run(cluster, archive, options).run();
    } catch (const error& failure) {
        throw backup::with_advice(failure, "find an intact backup with `troupe backups verify`");
    }
    return 0;
}

} // namespace troupe
