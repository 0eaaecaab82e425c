#include "actors/coordinator/coordinator.hpp"

#include "actors/coordinator/replies.hpp"
#include "actors/coordinator/requests.hpp"

namespace troupe {
namespace {

job<admin_reply> reply_to(coordination& shared, const admin::read_catalog& /*request*/) {
    co_return shared.keeper.published();
}

job<admin_reply> reply_to(coordination& shared, const admin::locate_table& request) {
    const turn settled = co_await shared.locations.take(request.table.text());
    co_return shared.keeper.published()->table(request.table);
}

job<admin_reply> reply_to(coordination& shared, const admin::read_status& /*request*/) {
    replies<node_status> status(shared.jobs);
    shared.host.status(status.expect());
    co_await status.all();
    co_return std::move(status[0].value());
}

job<admin_reply> reply_to(coordination& shared, const admin::set_switch& request) {
    shared.check_running();
    bool before = false;
    const catalog_edit edit = [&](catalog& contents) {
        const auto found = contents.switches.find(request.which);
        if (found == contents.switches.end()) {
            throw error(error_code::invalid_argument, "there is no such switch");
        }
        before = std::exchange(found->second, request.on);
    };
    co_await shared.as_change(shared.keeper.commit(edit));
    shared.keeper.publish();
    reconsider_splits(shared);
    co_return before;
}

job<admin_reply> done_after(job<> work) {
    co_await std::move(work);
    co_return done{};
}

template <class Request>
job<admin_reply> reply_to(coordination& shared, const Request& request) {
    // These change nothing in the catalog, and a stop must not wait for a long one.
    if constexpr (std::is_same_v<Request, admin::flush> ||
                  std::is_same_v<Request, admin::compact>) {
        return done_after(serve(shared, request));
    } else {
        return done_after(shared.as_change(serve(shared, request)));
    }
}

job<admin_reply> dispatch(coordination& shared, const admin_request& request) {
    return std::visit([&](const auto& known) { return reply_to(shared, known); }, request);
}

} // namespace

coordinator::coordinator(coordinator_surroundings surroundings, stored_catalog loaded,
                         coordinator_settings settings)
    : shared_(std::make_unique<coordination>(std::move(surroundings), std::move(loaded),
                                             std::move(settings))) {}

coordinator::~coordinator() = default;

void coordinator::start(callback<done> reply) {
    shared_->jobs.launch(open_regions(std::move(reply)));
}

job<> coordinator::open_regions(callback<done> reply) {
    const catalog_ptr contents = shared_->keeper.published();
    shared_->host.publish(contents);
    replies<> opened(shared_->jobs);
    for (const auto& [name, table] : contents->tables) {
        for (const region_descriptor& region : serving_regions(table.get())) {
            shared_->host.open(region, table->schema, opened.expect());
        }
    }
    const std::optional<error> failure = co_await opened.settled();

    started_ = true;
    reply(failure ? result<done>(*failure) : done{});
    for (auto& [request, answered] : std::exchange(early_requests_, {})) {
        administer(std::move(request), std::move(answered));
    }
    reconsider_splits(*shared_);
    drop_expired_snapshots();
}

void coordinator::administer(admin_request request, callback<admin_reply> reply) {
    if (started_) {
        shared_->jobs.launch(answer(std::move(request), std::move(reply)));
    } else {
        early_requests_.emplace_back(std::move(request), std::move(reply));
    }
}

job<> coordinator::answer(admin_request request, callback<admin_reply> reply) {
    result<admin_reply> outcome;
    try {
        outcome = co_await dispatch(*shared_, request);
    } catch (const error& failure) {
        outcome = failure;
    }
    reply(std::move(outcome));
}

void coordinator::report_size(region_id region, std::uint64_t stored_bytes) {
    if (shared_->keeper.find(region) == nullptr) {
        return;
    }
    shared_->reported_sizes[region] = stored_bytes;
    if (started_) {
        consider_split(*shared_, region);
    }
}

void coordinator::drop_expired_snapshots() {
    troupe::drop_expired_snapshots(*shared_);
}

void coordinator::stop(callback<done> reply) {
    shared_->stopping = true;
    if (shared_->changes_under_way == 0) {
        reply(done{});
    } else {
        shared_->awaiting_stop.push_back(std::move(reply));
    }
}

} // namespace troupe
