#include "actors/coordinator/table_change.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

#include "actors/coordinator/namespace_rules.hpp"
#include "actors/coordinator/replies.hpp"

namespace troupe {
namespace {

using region_list = std::vector<region_descriptor>;

/// Those of `regions` that `others` lacks, or if `by_epoch`, has in another epoch.
region_list difference(region_list regions, const region_list& others, bool by_epoch = false) {
    std::unordered_map<region_id, epoch> epochs;
    for (const region_descriptor& other : others) {
        epochs.emplace(other.id, other.epoch);
    }
    std::erase_if(regions, [&](const region_descriptor& region) {
        const auto found = epochs.find(region.id);
        return found != epochs.end() && (!by_epoch || found->second == region.epoch);
    });
    return regions;
}

/// What the host must do to get from one entry to the other. Either may be null.
struct region_plan {
    region_plan(const table_entry* before, const table_entry* after) {
        const region_list served = serving_regions(before);
        const region_list to_serve = serving_regions(after);
        const bool same_schema = before && after && before->schema == after->schema;
        closing = difference(served, to_serve);
        opening = same_schema ? difference(to_serve, served, true) : to_serve;
        if (before != nullptr) {
            discarded = ids_of(difference(before->regions, after ? after->regions : region_list()));
        }
    }

    region_list closing;
    region_list opening;
    std::vector<region_id> discarded;
};

job<std::optional<error>> open_all(coordination& shared, const region_list& regions,
                                   const table_entry_ptr& table) {
    replies<> opened(shared.jobs);
    for (const region_descriptor& region : regions) {
        shared.host.open(region, table->schema, opened.expect());
    }
    co_return co_await opened.settled();
}

job<> prepare_and_commit(coordination& shared, const table_change& change, const region_plan& plan,
                         const table_entry_ptr& after) {
    replies<> prepared(shared.jobs);
    for (const region_descriptor& region : plan.closing) {
        shared.host.seal(region.id, prepared.expect());
    }
    co_await prepared.all();

    if (!change.derivations.empty()) {
        shared.host.derive(change.derivations, prepared.expect());
        co_await prepared.all();
    }

    const catalog_edit edit = [&](catalog& contents) {
        if (after) {
            check_namespace_admits(contents, *after);
            contents.tables[change.table] = after;
        } else {
            contents.tables.erase(change.table);
        }
    };
    co_await shared.keeper.commit(edit);
}

job<> undo(coordination& shared, const table_change& change, const region_plan& plan,
           const table_entry_ptr& before) {
    const std::optional<error> failure = co_await open_all(shared, plan.closing, before);
    if (failure) {
        shared.warn(fmt::format("a region of table {} did not reopen: {}",
                                quote(change.table.text()), failure->what()));
    }
    std::vector<region_id> derived(change.derivations.size());
    std::ranges::transform(change.derivations, derived.begin(), &derivation::target);
    co_await shared.discard(std::move(derived));
}

job<> clean_up(coordination& shared, const region_plan& plan) {
    replies<> closed(shared.jobs);
    for (const region_descriptor& region : plan.closing) {
        shared.host.close(region.id, closed.expect());
    }
    const std::optional<error> failure = co_await closed.settled();
    if (failure) {
        shared.warn(fmt::format("a region that is out of use did not close: {}", failure->what()));
    } else {
        co_await shared.discard(plan.discarded);
    }
}

} // namespace

job<> carry_out(coordination& shared, const table_change& change) {
    const auto& tables = shared.keeper.stored().tables;
    const table_entry_ptr before =
        tables.contains(change.table) ? tables.at(change.table) : nullptr;
    const table_entry_ptr after =
        change.next ? std::make_shared<table_entry>(*change.next) : nullptr;
    const region_plan plan(before.get(), after.get());

    turn transition = co_await shared.locations.take(change.table.text());
    shared.keeper.withhold(change.table);
    std::optional<error> failure;
    try {
        co_await prepare_and_commit(shared, change, plan, after);
    } catch (const error& refusal) {
        failure = refusal;
    }
    if (failure) {
        shared.keeper.release(change.table);
        // If the new catalog may be stored, a write to a reopened region could be lost.
        if (!shared.keeper.halted()) {
            co_await undo(shared, change, plan, before);
        }
        throw error(*failure);
    }

    failure = co_await open_all(shared, plan.opening, after);
    shared.keeper.release(change.table);
    shared.keeper.publish();
    transition.end();
    co_await clean_up(shared, plan);
    if (failure) {
        throw error(error_code::io_failed,
                    fmt::format("table {} was changed, but a region did not open; move the region "
                                "or restart the node to try again: {}",
                                quote(change.table.text()), failure->what()));
    }
}

job<> flush_regions(coordination& shared, std::vector<region_id> regions) {
    replies<> flushed(shared.jobs);
    for (const region_id region : regions) {
        shared.host.flush(region, flushed.expect());
    }
    co_await flushed.all();
}

} // namespace troupe
