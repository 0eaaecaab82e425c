#include "actors/node/router.hpp"

#include "actors/cluster/member.hpp"
#include "actors/runtime/delivery.hpp"

namespace troupe {

template <class Request, class Reply>
void router::dispatch(Request request, callback<Reply> reply) {
    if constexpr (!std::is_same_v<Request, task_request>) {
        if (recorder_) {
            recorder_->watch(request, reply);
        }
    }
    const route* way = routes().find(request.region, request.reach);
    if (way == nullptr) {
        deliver_on(loop_, std::move(reply))(region_not_open(request.region));
    } else if (routes_->must_forward(*way, request.reach)) {
        loops_.loop(0).post([this, primary = way->primary, request = std::move(request),
                             reply = deliver_on(loop_, std::move(reply))]() mutable {
            member_.forward(primary, std::move(request), std::move(reply));
        });
    } else if (home_of(request.region, loops_) == loop_.index()) {
        way->local->execute(std::move(request), std::move(reply));
    } else {
        // The request is not yet in the mailbox, so the actor has to be kept alive for it.
        way->local->execute(std::move(request), deliver_on(loop_, std::move(reply), way->local));
    }
}

void router::execute(batch_request request, callback<batch_reply> reply) {
    dispatch(std::move(request), std::move(reply));
}

void router::execute(scan_request request, callback<scan_page> reply) {
    dispatch(std::move(request), std::move(reply));
}

void router::execute(aggregate_request request, callback<aggregate_totals> reply) {
    dispatch(std::move(request), std::move(reply));
}

void router::execute(task_request request, callback<task_reply> reply) {
    dispatch(std::move(request), std::move(reply));
}

void router::administer(admin_request request, principal_ptr principal,
                        callback<admin_reply> reply) {
    if (std::holds_alternative<admin::access_control>(request) &&
        (!principal || principal->method == login_method::none)) {
        deliver_on(loop_, std::move(reply))(
            error(error_code::unsupported, "this node requires no login, so it keeps no accounts "
                                           "and no grants; turn authentication on first"));
        return;
    }
    loops_.loop(0).post([this, request = std::move(request),
                         reply = deliver_on(loop_, std::move(reply))]() mutable {
        member_.administer(std::move(request), std::move(reply));
    });
}

telemetry::request_recorder& router::recorder() {
    return recorder_ ? *recorder_ : recorder_.emplace(loop_.index() + 1);
}

catalog_ptr router::catalog() const {
    return routes().catalog;
}

std::uint64_t router::catalog_version() const {
    return routes().catalog->version;
}

const request_limits& router::limits() const {
    return resources_.limits;
}

node_id router::self() const {
    return resources_.self;
}

} // namespace troupe
