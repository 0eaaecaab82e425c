#include "actors/coordinator/coordination.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "actors/coordinator/replies.hpp"

namespace troupe {
namespace {

job<> warn_on_failure(coordination& shared, std::string purpose, job<> work) {
    try {
        co_await shared.as_change(std::move(work));
    } catch (const error& failure) {
        if (!shared.stopping) {
            shared.warn(fmt::format("could not {}: {}", purpose, failure.what()));
        }
    }
}

} // namespace

coordination::coordination(coordinator_surroundings surroundings, stored_catalog loaded,
                           coordinator_settings chosen)
    : coordinator_surroundings(std::move(surroundings)), settings(std::move(chosen)),
      keeper(jobs, host, store, std::move(loaded), settings.on_halt) {
    for (const auto& [name, table] : keeper.stored().tables) {
        for (const region_descriptor& region : table->regions) {
            last_region_stamp = std::max(last_region_stamp, region.created);
        }
    }
}

coordination::~coordination() {
    jobs.abandon();
}

void coordination::check_running() const {
    keeper.check_not_halted();
    if (stopping) {
        throw error(error_code::unavailable, "the node is stopping; try again once it is back");
    }
}

job<turn> coordination::take_table(table_name table) {
    if (is_system_view(table)) {
        throw error(error_code::constraint_violated,
                    fmt::format("{} is a view of the catalog and cannot be changed", table.text()));
    }
    turn taken = co_await tables.take(table.text());
    check_running();
    co_return taken;
}

job<turn> coordination::take_snapshot_name(std::string snapshot) {
    turn taken = co_await snapshots.take(std::move(snapshot));
    check_running();
    co_return taken;
}

region_place coordination::place_of(region_id region) const {
    const region_place* place = keeper.find(region);
    if (place == nullptr) {
        throw error(error_code::region_not_found,
                    fmt::format("region {} does not exist; it may have been split or merged, so "
                                "list the table's regions again",
                                raw(region)));
    }
    return *place;
}

stamp coordination::new_region_stamp() {
    last_region_stamp = std::max(now(), successor(last_region_stamp));
    return last_region_stamp;
}

region_descriptor coordination::new_region(key_range range, stamp created) {
    return {.id = keeper.new_id<region_id>(), .range = std::move(range), .created = created};
}

job<> coordination::discard(std::vector<region_id> regions) {
    if (regions.empty()) {
        co_return;
    }
    for (const region_id region : regions) {
        reported_sizes.erase(region);
    }
    replies<> discarded(jobs);
    host.discard(std::move(regions), discarded.expect());
    const std::optional<error> failure = co_await discarded.settled();
    if (failure) {
        warn(fmt::format("unused regions keep their space until the next start: {}",
                         failure->what()));
    }
}

job<> coordination::as_change(job<> work) {
    ++changes_under_way;
    std::exception_ptr failure;
    try {
        co_await std::move(work);
    } catch (const error&) {
        failure = std::current_exception();
    }
    if (--changes_under_way == 0) {
        for (const callback<done>& reply : std::exchange(awaiting_stop, {})) {
            reply(done{});
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

void coordination::in_background(std::string purpose, job<> work) {
    jobs.launch(warn_on_failure(*this, std::move(purpose), std::move(work)));
}

void check_enabled(const table_entry& table, std::string_view action) {
    if (!table.enabled) {
        throw error(error_code::table_disabled,
                    fmt::format("table {} is disabled; enable it to {}",
                                quote(table.schema->name.text()), action));
    }
}

void check_disabled(const table_entry& table, std::string_view action) {
    if (table.enabled) {
        throw error(error_code::table_not_disabled,
                    fmt::format("table {} is enabled; disable it to {}",
                                quote(table.schema->name.text()), action));
    }
}

bool is_system_view(const table_name& table) {
    return table.name_space == "hbase" &&
           (table.qualifier == "meta" || table.qualifier == "namespace");
}

std::vector<region_id> ids_of(const std::vector<region_descriptor>& regions) {
    std::vector<region_id> ids(regions.size());
    std::ranges::transform(regions, ids.begin(), &region_descriptor::id);
    return ids;
}

std::vector<region_descriptor> serving_regions(const table_entry* table) {
    std::vector<region_descriptor> serving;
    if (table != nullptr && table->enabled) {
        std::ranges::copy_if(table->regions, std::back_inserter(serving),
                             &region_descriptor::assigned);
    }
    return serving;
}

} // namespace troupe
