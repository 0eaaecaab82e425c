// A region's answers to tasks.
#include "actors/region/region.hpp"

namespace troupe {

namespace {

/// A task says so with a member `static constexpr bool reads_snapshots = true`.
bool reads_snapshots(const region_task& task) {
    return std::visit([]<class Task>(const Task&) { return requires { Task::reads_snapshots; }; },
                      task.asked);
}

} // namespace

bool region::may_use_any_copy(const task_request& /*request*/) {
    return false;
}

void region::execute(task_request request, callback<task_reply> reply) {
    if (!of_snapshot_ || !reads_snapshots(*request.task)) {
        admit(std::move(request), std::move(reply));
        return;
    }
    calls_.add([this] { return phase_ != phase::opening; },
               [this, request = std::move(request), reply](bool /*in_time*/) mutable {
                   if (phase_ != phase::open || store_->incomplete || fetcher_.is_active()) {
                       reply(not_serving("is not ready on this node"));
                   } else if (lacks_segments_) {
                       reply(store_->note_failure(*store_->damage));
                   } else {
                       serve(std::move(request), std::move(reply));
                   }
               });
}

void region::serve(task_request&& request, callback<task_reply> reply) {
    const auto perform_one = [&]<class Task>(const Task& task) {
        using given = typename Task::reply;
        perform(task, callback<given>([reply = std::move(reply)](result<given> outcome) {
                    reply(attempt([&] { return make_task_reply(std::move(outcome).value()); }));
                }));
    };
    std::visit(perform_one, request.task->asked);
}

void region::perform(const tasks::read_changes& task, callback<change_page> reply) {
    feed_.read(task, std::move(reply));
}

void region::perform(const tasks::mark_changes& task,
                     const callback<std::vector<feed_place>>& reply) {
    reply(attempt([&] { return feed_.mark(task); }));
}

void region::perform(const tasks::ingest& task, callback<ingest_reply> reply) {
    ingests_.execute(task, std::move(reply));
}

} // namespace troupe
