#include "actors/coordinator/listed_change.hpp"

#include <exception>

#include <fmt/core.h>

namespace troupe {
namespace {

setback interrupted(region_id region, std::string_view how) {
    return setback(
        error(error_code::busy, fmt::format("region {} {}; try again", raw(region), how)));
}

} // namespace

listed_change::listed_change(coordination& shared)
    : shared_(shared), id_(shared.keeper.new_id<change_id>()) {}

job<> listed_change::run(std::vector<region_id> targets, job<> steps) {
    const catalog_edit list = [&](catalog_draft& draft) { draft.edit_changes()[id_] = targets; };
    std::exception_ptr failure;
    try {
        co_await shared_.keeper.store(list);
        co_await std::move(steps);
    } catch (const error&) {
        failure = std::current_exception();
    }

    try {
        if (!committed_) {
            shared_.keeper.abandon(id_);
            const catalog_edit nothing_else = [](catalog_draft& /*draft*/) {};
            co_await shared_.keeper.store(nothing_else);
        }
    } catch (const error&) {
        // The keeper unlists it with the first write that succeeds.
        failure = failure ? failure : std::current_exception();
    }
    for (const auto& asked : asked_) {
        shared_.held.erase(asked.first);
        shared_.to_examine.insert(asked.first);
    }
    co_await shared_.keeper.taken_up();
    if (failure) {
        std::rethrow_exception(failure);
    }
}

job<> listed_change::hold(std::vector<region_id> regions, std::chrono::seconds limit) {
    for (const region_id region : regions) {
        if (shared_.held.contains(region) || !shared_.keeper.regions().find(region)) {
            throw interrupted(region, "is being changed");
        }
    }
    node_calls holds(shared_);
    for (const region_id region : regions) {
        const region_place place = shared_.keeper.regions().find(region).value();
        shared_.held.insert(region);
        asked_[region] = place.region().epoch;
        holds.send(place.region().primary(), node_call::hold{region, place.region().epoch, id_});
    }
    co_await holds.wait(limit);
    for (std::size_t index = 0; index < regions.size(); ++index) {
        if (holds[index].ok()) {
            last_entries_[regions[index]] = holds.value<sequence>(index);
        } else if (!failed_hold_) {
            failed_hold_ = holds[index].error();
        }
    }
}

void listed_change::check_all_held() const {
    if (failed_hold_) {
        throw_failure(*failed_hold_);
    }
}

bool listed_change::holds(const catalog_draft& draft, region_id region) const {
    const std::optional<region_place> place = draft.find(region);
    return last_entries_.contains(region) && place && place->region().epoch == asked_.at(region);
}

void listed_change::check_holds(const catalog_draft& draft) const {
    for (const auto& [region, held_epoch] : asked_) {
        if (!holds(draft, region)) {
            throw interrupted(region, "got a new primary meanwhile");
        }
    }
}

job<> listed_change::commit(catalog_edit edit) {
    // The keeper passes on a plain `error`, so a setback is kept here.
    std::optional<setback> passing;
    const catalog_edit edit_and_unlist = [&](catalog_draft& draft) {
        passing.reset();
        try {
            edit(draft);
        } catch (const setback& failure) {
            passing = failure;
        }
        draft.edit_changes().erase(id_);
    };
    co_await shared_.keeper.store(edit_and_unlist);
    committed_ = true;
    if (passing) {
        throw setback(*passing);
    }
}

} // namespace troupe
