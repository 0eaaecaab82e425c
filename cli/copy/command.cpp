#include "cli/copy/command.hpp"

#include <algorithm>
#include <cstdio>
#include <mutex>

#include <absl/strings/str_join.h>
#include <fmt/core.h>
#include <xxhash.h>

#include "actors/client/permissions.hpp"
#include "cli/copy/comparison.hpp"
#include "cli/copy/crew.hpp"
#include "cli/copy/range_copy.hpp"
#include "cli/transfer/terminal.hpp"

namespace troupe {
namespace {

using namespace copy;
using transfer::counted;

void say(const std::string& line) {
    fmt::print("{}\n", line);
    std::fflush(stdout);
}

time_range stamps_of(const copy_options& options) {
    const time_range stamps{stamp{options.since.value_or(0)},
                            stamp{options.until.value_or(raw(latest_stamp))}};
    if (stamps.from < stamp{0} || stamps.to <= stamps.from) {
        throw error(error_code::invalid_argument,
                    "--since and --until are milliseconds since 1970, and --since comes first");
    }
    return stamps;
}

/// A scan with fewer rights would leave cells out, from the comparison as well as from the copy.
void check_reads_all(client& source, const table_pair& table) {
    for (const family_schema& family : table.target.families) {
        const scope whole = scope::of(table.source, family.name);
        const result<bool> held =
            attempt([&] { return is_permitted(source, rights::read, whole); });
        if (!held.ok() || !held.value()) {
            throw error(held.ok() ? error_code::access_denied : held.error().code(),
                        fmt::format("a copy needs READ on all of {} in the source, which {}; "
                                    "--visible-only copies whatever this user is shown",
                                    whole.text(),
                                    held.ok() ? "this user lacks"
                                              : fmt::format("cannot be checked ({})",
                                                            held.error().what())));
        }
    }
}

/// Says in a failure which table it was.
crew::job job_on(const table_pair& table, crew::job work) {
    return [&table, work = std::move(work)](client_pair& clients) {
        try {
            work(clients);
        } catch (const error& failure) {
            throw error(failure.code(),
                        fmt::format("stopped in {}: {}", table.label(), failure.what()));
        }
    };
}

/// Returns whether the tables are the same.
bool report(const table_pair& table, const comparison& found) {
    const std::string same = fmt::format("{} ({}), checksum {:016x}", counted(found.rows, "row"),
                                         counted(found.cells, "cell"), found.checksum);
    const std::string changed =
        found.changed == 0
            ? ""
            : fmt::format(" Left out {} written since --until.", counted(found.changed, "row"));
    if (found.different == 0) {
        say(fmt::format("Verified {}: {}.{}", table.label(), same, changed));
        return true;
    }
    say(fmt::format("DIFFERENT {}: {}. The same: {}.{}", table.label(),
                    counted(found.different, "row"), same, changed));
    for (const std::string& example : found.examples) {
        say("  " + example);
    }
    return false;
}

class copy_command {
public:
    explicit copy_command(const copy_options& options)
        : options_(options), stamps_(stamps_of(options)), from_(options.from, options),
          to_(options.to, options), clients_(from_, to_), crew_(from_, to_, options.parallel),
          source_(clients_.source->administer(admin::read_catalog{})),
          target_(clients_.target->administer(admin::read_catalog{})),
          tables_(choose_tables(*clients_.source, *source_, options)) {}

    int run() {
        std::ranges::for_each(tables_, [this](const table_pair& table) { check(table); });
        if (options_.verify_only) {
            return verify();
        }
        if (options_.schema_only) {
            create_missing();
            return 0;
        }
        checkpoint left = open_checkpoint();
        plan(left);
        create_missing();
        try {
            copy_rows(left);
            const int status = options_.no_verify ? 0 : verify();
            left.remove();
            return status;
        } catch (const error& failure) {
            left.save();
            throw error(failure.code(), fmt::format("{}\nThe same command goes on from {}.",
                                                    failure.what(), left.path()));
        }
    }

private:
    bool exists(const table_pair& table) const {
        return target_->tables.contains(table.target.name);
    }

    /// All that can be refused is, before anything is changed.
    void check(const table_pair& table) const {
        const auto is_target = [&](const table_pair& other) {
            return other.target.name == table.source;
        };
        if (source_->cluster_id == target_->cluster_id && std::ranges::any_of(tables_, is_target)) {
            throw error(error_code::invalid_argument,
                        fmt::format("--from and --to are one cluster, so {} would be written as it "
                                    "is read; give another, or TABLE=NEW_NAME",
                                    quote(table.source.text())));
        }
        if (!options_.visible_only && !options_.schema_only) {
            check_reads_all(*clients_.source, table);
        }
        if (exists(table) || options_.verify_only) {
            check_fits(table.target, *target_->table(table.target.name)->schema);
        } else if (!to_.is_hbase()) {
            check_troupe_takes(table.target);
        }
    }

    checkpoint open_checkpoint() const {
        const std::string copy = printable(fmt::format(
            "from {} to {}, stamps {} to {}, tables {}", source_->cluster_id, target_->cluster_id,
            raw(stamps_.from), raw(stamps_.to), absl::StrJoin(options_.tables, " ")));
        const std::string usual =
            fmt::format("troupe-copy-{:08x}.txt", XXH32(copy.data(), copy.size(), 0));
        return {options_.checkpoint.empty() ? usual : options_.checkpoint, copy};
    }

    /// The checkpoint is durable before a table is created, so that a kill cannot leave an empty
    /// table beside the record of an earlier one.
    void plan(checkpoint& left) const {
        bool resumes = false;
        for (const table_pair& table : tables_) {
            const table_name& name = table.target.name;
            if (exists(table) && left.knows(name)) {
                resumes = true;
                continue;
            }
            if (exists(table) && !options_.merge && holds_rows(*clients_.target, name)) {
                throw error(error_code::table_exists,
                            fmt::format("table {} holds rows in the target; give --merge to add to "
                                        "them, or TABLE=NEW_NAME",
                                        quote(name.text())));
            }
            left.begin(name, divide(table));
        }
        left.save();
        if (resumes) {
            say(fmt::format("Going on from {}.", left.path()));
        }
    }

    void create_missing() {
        auto namespaces = target_->namespaces;
        for (const table_pair& table : tables_) {
            const std::string& name_space = table.target.name.name_space;
            if (const auto like = source_->namespaces.find(table.source.name_space);
                namespaces.try_emplace(name_space).second) {
                clients_.target->administer(admin::create_namespace{
                    name_space,
                    like != source_->namespaces.end() ? like->second : attribute_map()});
                say(fmt::format("Created namespace {}.", quote(name_space)));
            }
            if (!exists(table)) {
                create_target(*clients_.target, table);
                say(fmt::format("Created table {} with {}{}.", quote(table.target.name.text()),
                                counted(table.regions.size(), "region"),
                                table.was_read_only ? ", and without READONLY" : ""));
            }
        }
    }

    void copy_rows(checkpoint& left) {
        std::vector<copy_step> totals(tables_.size());
        std::vector<crew::job> jobs;
        for (std::size_t place = 0; place < tables_.size(); ++place) {
            const std::vector<share> shares = left.shares_of(tables_[place].target.name);
            for (std::size_t index = 0; index < shares.size(); ++index) {
                jobs.push_back(copy_job(tables_[place], shares[index], index, left, totals[place]));
            }
        }
        crew_.run("Copying", jobs, [&left] { left.save(); });
        left.save();
        for (std::size_t place = 0; place < tables_.size(); ++place) {
            say(fmt::format("Copied {}: {} ({}).", tables_[place].label(),
                            counted(totals[place].rows, "row"),
                            counted(totals[place].cells, "cell")));
        }
    }

    crew::job copy_job(const table_pair& table, const share& part, std::size_t index,
                       checkpoint& left, copy_step& total) {
        return job_on(table, [this, &table, part, index, &left, &total](client_pair& clients) {
            copy_range(clients, table, part, stamps_, [&](const copy_step& step) {
                left.advance(table.target.name, index, step.next_key);
                crew_.count(step.rows);
                const std::scoped_lock lock(totals_mutex_);
                total.rows += step.rows;
                total.cells += step.cells;
            });
            left.finish(table.target.name, index);
        });
    }

    int verify() {
        std::vector<comparison> totals(tables_.size());
        std::vector<crew::job> jobs;
        for (std::size_t place = 0; place < tables_.size(); ++place) {
            for (const key_range& keys : tables_[place].regions) {
                jobs.push_back(verify_job(tables_[place], keys, totals[place]));
            }
        }
        crew_.run("Verifying", jobs, [] {});
        bool same = true;
        for (std::size_t place = 0; place < tables_.size(); ++place) {
            same &= report(tables_[place], totals[place]);
        }
        if (!same && !options_.until) {
            say("If either end is being written to, --until leaves out the rows written since.");
        }
        return same ? 0 : 2;
    }

    crew::job verify_job(const table_pair& table, const key_range& keys, comparison& total) {
        return job_on(table, [this, &table, &keys, &total](client_pair& clients) {
            const comparison found = compare_range(clients, table, keys, stamps_,
                                                   [this](auto rows) { crew_.count(rows); });
            const std::scoped_lock lock(totals_mutex_);
            total.merge(found);
        });
    }

    const copy_options& options_;
    time_range stamps_;
    site from_;
    site to_;
    client_pair clients_;
    crew crew_;
    catalog_ptr source_;
    catalog_ptr target_;
    std::vector<table_pair> tables_;
    std::mutex totals_mutex_;
};

} // namespace

int run_copy(const copy_options& options) {
    copy_command command(options);
    const transfer::interruption_scope interruptions;
    return command.run();
}

} // namespace troupe
