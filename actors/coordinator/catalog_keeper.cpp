#include "actors/coordinator/catalog_keeper.hpp"

#include <fmt/core.h>

#include "actors/coordinator/replies.hpp"

namespace troupe {
namespace {

bool holds(const catalog& contents, const table_entry_ptr& table) {
    const auto found = contents.tables.find(table->schema->name);
    return found != contents.tables.end() && found->second == table;
}

} // namespace

catalog_keeper::catalog_keeper(scheduler& jobs, region_host& host, catalog_store& store,
                               stored_catalog loaded, std::function<void(const error&)> on_halt)
    : jobs_(jobs), host_(host), store_(store), on_halt_(std::move(on_halt)),
      published_(loaded.catalog), next_id_(loaded.id_limit) {
    adopt(std::move(loaded.catalog));
}

const region_place* catalog_keeper::find(region_id region) const {
    const auto found = places_.find(region);
    return found == places_.end() ? nullptr : &found->second;
}

job<> catalog_keeper::commit(catalog_edit edit) {
    replies<> written(jobs_);
    waiting_.push_back({std::move(edit), written.expect()});
    if (!std::exchange(writing_, true)) {
        jobs_.launch(write_waiting_edits());
    }
    co_await written.all();
}

void catalog_keeper::check_not_halted() const {
    if (halt_) {
        throw error(*halt_);
    }
}

job<> catalog_keeper::write_waiting_edits() {
    while (!waiting_.empty()) {
        const auto next = std::make_shared<catalog>(*stored_);
        std::vector<callback<done>> accepted;
        for (waiting_edit& waiting : std::exchange(waiting_, {})) {
            try {
                check_not_halted();
                waiting.edit(*next);
                ++next->version;
                accepted.push_back(std::move(waiting.reply));
            } catch (const error& refusal) {
                waiting.reply(refusal);
            }
        }
        if (accepted.empty()) {
            continue;
        }

        std::optional<error> failure = co_await write(next);
        if (failure && failure->remedy() != remedy::back_off) {
            // Either version may be stored. Only a write that succeeds removes the doubt.
            failure = co_await write(next);
            if (failure) {
                halt_ = error(error_code::io_failed,
                              fmt::format("the catalog may or may not hold the last change, so "
                                          "restart the node and look: {}",
                                          failure->what()));
                failure = halt_;
                on_halt_(*halt_);
            }
        }
        if (!failure) {
            adopt(next);
        }
        for (const callback<done>& reply : accepted) {
            reply(failure ? result<done>(*failure) : done{});
        }
    }
    writing_ = false;
}

job<std::optional<error>> catalog_keeper::write(catalog_ptr next) {
    replies<> written(jobs_);
    host_.run_blocking(
        [&store = store_, expected = stored_->version,
         stored = stored_catalog{std::move(next), next_id_}] {
            store.compare_and_set(expected, stored);
        },
        written.expect());
    co_return co_await written.settled();
}

void catalog_keeper::adopt(catalog_ptr next) {
    for (const auto& [name, table] : stored_->tables) {
        if (!holds(*next, table)) {
            for (const region_descriptor& region : table->regions) {
                places_.erase(region.id);
            }
        }
    }
    for (const auto& [name, table] : next->tables) {
        if (!holds(*stored_, table)) {
            for (std::size_t index = 0; index < table->regions.size(); ++index) {
                places_[table->regions[index].id] = {table, index};
            }
        }
    }
    stored_ = std::move(next);
}

void catalog_keeper::withhold(const table_name& table) {
    withheld_.insert(table);
}

void catalog_keeper::release(const table_name& table) {
    withheld_.erase(table);
}

void catalog_keeper::publish() {
    auto shown = std::make_shared<catalog>(*stored_);
    shown->version = published_->version + 1;
    ensure(shown->version <= stored_->version, "each published version has been stored");
    for (const table_name& name : withheld_) {
        shown->tables.erase(name);
        if (const auto before = published_->tables.find(name); before != published_->tables.end()) {
            shown->tables.insert(*before);
        }
    }
    published_ = std::move(shown);
    host_.publish(published_);
}

} // namespace troupe
