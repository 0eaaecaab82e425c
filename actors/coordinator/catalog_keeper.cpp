#include "actors/coordinator/catalog_keeper.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "actors/coordinator/replies.hpp"

namespace troupe {
namespace {

using namespace std::chrono_literals;

/// For how long a request waits to hear whether its write was stored.
constexpr auto patience_with_doubt = 5s;

error store_unavailable(const error& cause) {
    return {cause.code(),
            fmt::format("the catalog cannot be written, so nothing was changed; try again: {}",
                        cause.what())};
}

error outcome_unknown(std::string_view cause) {
    return {error_code::timed_out,
            fmt::format("the catalog may or may not hold the change, so look before you repeat "
                        "it: {}",
                        cause)};
}

template <class Edits>
void answer(Edits& batch, const result<done>& outcome) {
    for (const auto& waiting : std::exchange(batch, {})) {
        waiting.reply(outcome);
    }
}

} // namespace

catalog_keeper::catalog_keeper(scheduler& jobs, cluster_access& cluster, catalog_store& store,
                               catalog_ptr stored, std::function<void(const error&)> on_halt)
    : jobs_(jobs), cluster_(cluster), store_(store), on_halt_(std::move(on_halt)),
      stored_(std::move(stored)), current_(stored_), own_epoch_(stored_->coordinator_epoch),
      next_id_(stored_->id_limit), taken_up_(stored_->version) {}

void catalog_keeper::watch(std::function<void(const std::vector<region_id>&)> watcher) {
    watcher_ = std::move(watcher);
    watcher_(regions_.update(*current_));
}

job<> catalog_keeper::store(catalog_edit edit) {
    check_is_current();
    replies<> written(jobs_);
    waiting_.push_back({std::move(edit), written.expect()});
    if (!std::exchange(writing_, true)) {
        jobs_.launch(write_waiting_edits());
    }
    co_await written.all();
}

job<> catalog_keeper::taken_up() {
    if (taken_up_ < current_->version) {
        replies<> shown(jobs_);
        awaiting_nodes_.emplace(current_->version, shown.expect());
        co_await shown.all();
    }
}

job<> catalog_keeper::commit(catalog_edit edit) {
    co_await store(std::move(edit));
    co_await taken_up();
}

void catalog_keeper::abandon(change_id change) {
    abandoned_.insert(change);
}

void catalog_keeper::check_is_current() const {
    if (ended_ || doubt_) {
        throw error(ended_ ? *ended_ : *doubt_);
    }
}

void catalog_keeper::learn(catalog_ptr stored) {
    if (!stored || stored->version <= (learned_ ? learned_ : current_)->version) {
        return;
    }
    if (writing_) {
        learned_ = std::move(stored);
    } else {
        stored_ = stored;
        adopt(std::move(stored));
    }
}

job<> catalog_keeper::write_waiting_edits() {
    while (!waiting_.empty()) {
        std::vector<waiting_edit> batch = std::exchange(waiting_, {});
        try {
            check_is_current();
            const std::set<change_id> unlisted = abandoned_;
            const catalog_draft draft = apply(batch);
            const bool written = co_await write(draft, batch);
            if (written) {
                std::erase_if(abandoned_, [&](change_id each) { return unlisted.contains(each); });
                for (const std::string& event : draft.events) {
                    cluster_.inform(event);
                }
                answer(batch, done{});
            } else {
                waiting_.insert(waiting_.begin(), batch.begin(), batch.end());
            }
        } catch (const error& failure) {
            answer(batch, failure);
        }
        writing_ = false;
        learn(std::exchange(learned_, nullptr));
        writing_ = true;
    }
    writing_ = false;
}

/// Answers the edits that refuse, and leaves the others in `batch`.
catalog_draft catalog_keeper::apply(std::vector<waiting_edit>& batch) {
    catalog_draft draft(current_, regions_);
    for (waiting_edit& waiting : std::exchange(batch, {})) {
        try {
            waiting.edit(draft);
            batch.push_back(std::move(waiting));
        } catch (const error& refusal) {
            waiting.reply(refusal);
        }
    }
    for (const change_id change : abandoned_) {
        if (draft.view().changes.contains(change)) {
            draft.edit_changes().erase(change);
        }
    }
    return draft;
}

job<bool> catalog_keeper::write(const catalog_draft& draft, std::vector<waiting_edit>& batch) {
    const std::shared_ptr<catalog>& next = draft.result();
    if (!next) {
        co_return true;
    }
    ++next->version;
    ++next->coordinator_writes;
    next->id_limit = next_id_;
    if (!is_single_node()) {
        co_return co_await write_to_cluster(next, batch);
    }
    if (!draft.changes_only()) {
        const auto durable = std::make_shared<catalog>(*next);
        durable->changes.clear();
        co_await write_to_file(durable);
    }
    adopt(next);
    co_return true;
}

job<> catalog_keeper::write_to_file(catalog_ptr next) {
    std::optional<error> failure = co_await compare_and_set(next);
    if (failure && failure->remedy() != remedy::back_off) {
        // Either version may be stored. Only a write that succeeds removes the doubt.
        failure = co_await compare_and_set(next);
        if (failure) {
            ended_ = error(error_code::io_failed,
                           fmt::format("the catalog may or may not hold the last change, so "
                                       "restart the node and look: {}",
                                       failure->what()));
            on_halt_(*ended_);
            throw error(*ended_);
        }
    }
    if (failure) {
        throw error(*failure);
    }
}

/// A write in doubt may still be on its way, so a look at the store settles nothing. It is sent
/// again until it is stored, or the store has moved on and can no longer take it.
job<bool> catalog_keeper::write_to_cluster(catalog_ptr next, std::vector<waiting_edit>& batch) {
    std::optional<std::chrono::steady_clock::time_point> doubted_since;
    while (true) {
        std::optional<error> failure = co_await compare_and_set(next);
        if (!failure) {
            doubt_.reset();
            adopt(next);
            co_return true;
        }
        if (failure->code() == error_code::busy) {
            failure = co_await reload();
            if (!failure) {
                break;
            }
            if (!doubted_since) {
                throw store_unavailable(*failure);
            }
        } else if (!doubted_since) {
            if (failure->remedy() == remedy::back_off) {
                throw store_unavailable(*failure);
            }
            doubted_since = cluster_.steady_clock();
        }
        if (cluster_.steady_clock() - *doubted_since >= patience_with_doubt) {
            doubt_ = store_unavailable(error(error_code::unavailable, failure->what()));
            answer(batch, outcome_unknown(failure->what()));
            answer(waiting_, *doubt_);
        }
        co_await pause(jobs_, cluster_, 50ms);
    }
    doubt_.reset();
    if (ended_ && doubted_since) {
        throw outcome_unknown("another node has taken over as coordinator");
    }
    co_return !ended_ && stored_->coordinator_writes == next->coordinator_writes;
}

job<std::optional<error>> catalog_keeper::compare_and_set(catalog_ptr next) {
    replies<> written(jobs_);
    cluster_.run_blocking(
        [&store = store_, before = stored_, next] { store.compare_and_set(before, next); },
        written.expect());
    const std::optional<error> failure = co_await written.settled();
    if (!failure) {
        stored_ = next;
    }
    co_return failure;
}

job<std::optional<error>> catalog_keeper::reload() {
    replies<> read(jobs_);
    const auto loaded = std::make_shared<catalog_ptr>();
    cluster_.run_blocking([&store = store_, loaded] { *loaded = store.load(); }, read.expect());
    const std::optional<error> failure = co_await read.settled();
    if (failure) {
        co_return failure;
    }
    if (!*loaded || (*loaded)->cluster_id != stored_->cluster_id ||
        (*loaded)->version <= stored_->version) {
        co_return error(error_code::unavailable,
                        "ZooKeeper no longer holds this cluster's newest catalog");
    }
    stored_ = *loaded;
    adopt(stored_);
    co_return std::nullopt;
}

void catalog_keeper::adopt(catalog_ptr next) {
    current_ = std::move(next);
    next_id_ = std::max(next_id_, current_->id_limit);
    if (current_->coordinator_epoch != own_epoch_) {
        ended_ =
            error(error_code::unavailable, "another node has taken over as coordinator; try again");
    }
    cluster_.publish(current_, [keeper = std::weak_ptr(self_),
                                version = current_->version](const result<done>& /*shown*/) {
        if (const auto alive = keeper.lock()) {
            (*alive)->note_taken_up(version);
        }
    });
    watcher_(regions_.update(*current_));
}

void catalog_keeper::note_taken_up(std::uint64_t version) {
    taken_up_ = std::max(taken_up_, version);
    while (!awaiting_nodes_.empty() && awaiting_nodes_.begin()->first <= taken_up_) {
        const auto first = awaiting_nodes_.extract(awaiting_nodes_.begin());
        first.mapped()(done{});
    }
}

} // namespace troupe
