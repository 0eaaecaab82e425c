#include "actors/coordinator/coordination.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace troupe {
namespace {

job<> warn_on_failure(coordination& shared, std::string purpose, job<> work) {
    try {
        co_await shared.as_change(std::move(work));
    } catch (const error& failure) {
        if (!shared.stopping) {
            shared.cluster.warn(fmt::format("could not {}: {}", purpose, failure.what()));
        }
    }
}

} // namespace

coordination::coordination(cluster_access& access, catalog_store& store, catalog_ptr stored,
                           coordinator_settings chosen)
    : cluster(access), settings(std::move(chosen)),
      keeper(jobs, cluster, store, std::move(stored), settings.on_halt) {
    for (const auto& [name, table] : contents().tables) {
        for (const region_descriptor& region : table->regions) {
            last_region_stamp = std::max(last_region_stamp, region.created);
        }
    }
}

void coordination::check_running() const {
    keeper.check_is_current();
    if (stopping) {
        throw error(error_code::unavailable, "the node is stopping; try again once it is back");
    }
}

job<turn> coordination::take_table(table_name table) {
    if (table.is_system_view()) {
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

job<> coordination::commit(catalog_edit edit) {
    check_running();
    co_await keeper.commit(std::move(edit));
}

region_place coordination::place_of(region_id region) const {
    const std::optional<region_place> place = keeper.regions().find(region);
    if (!place || !place->snapshot.empty()) {
        throw error(error_code::region_not_found,
                    fmt::format("region {} does not exist; it may have been split or merged, so "
                                "list the table's regions again",
                                raw(region)));
    }
    return *place;
}

stamp coordination::new_region_stamp() {
    last_region_stamp = std::max(cluster.wall_clock(), successor(last_region_stamp));
    return last_region_stamp;
}

region_descriptor coordination::new_region(key_range range, stamp created) {
    return {.id = keeper.new_id<region_id>(),
            .range = std::move(range),
            .created = created,
            .began = created};
}

region_descriptor coordination::new_region_like(const region_descriptor& former, stamp created) {
    region_descriptor region = new_region(former.range, created);
    region.chosen_start = former.chosen_start;
    return region;
}

void coordination::start_move(region_id region, region_move move) {
    end_move(region,
             error(error_code::busy,
                   fmt::format("a later move of region {} took this one's place", raw(region))));
    move.started = now();
    move.number = ++moves_started;
    moves[region] = std::move(move);
    to_examine.insert(region);
    wake_caretaker();
}

void coordination::end_all_moves(const error& cause) {
    while (!moves.empty()) {
        end_move(moves.begin()->first, cause);
    }
}

void coordination::end_move(region_id region, const result<done>& outcome) {
    const auto ended = moves.extract(region);
    if (!ended) {
        return;
    }
    to_examine.insert(region);
    if (outcome.ok()) {
        cluster.inform(ended.mapped().event);
    }
    if (ended.mapped().reply) {
        ended.mapped().reply(outcome);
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

std::vector<region_id> ids_of(const std::vector<region_descriptor>& regions) {
    std::vector<region_id> ids(regions.size());
    std::ranges::transform(regions, ids.begin(), &region_descriptor::id);
    return ids;
}

std::string region_name(const region_place& place) {
    return place.snapshot.empty() ? fmt::format("region {} of table {}", raw(place.region().id),
                                                quote(place.table->schema->name.text()))
                                  : fmt::format("region {} of snapshot {}", raw(place.region().id),
                                                quote(place.snapshot));
}

std::string regions_counted(std::size_t count) {
    return fmt::format("{} region{}", count, count == 1 ? "" : "s");
}

} // namespace troupe
