#include "actors/node/router.hpp"

#include <fmt/core.h>

#include "actors/coordinator/coordinator_actor.hpp"

namespace troupe {

error region_not_open(region_id region) {
    return {error_code::region_not_serving,
            fmt::format("region {} is not open on this node", raw(region))};
}

template <class Request, class Reply>
void router::route(Request request, callback<Reply> reply) {
    const auto found = regions.find(request.region);
    if (found == regions.end()) {
        deliver_on(loop_, std::move(reply))(region_not_open(request.region));
    } else if (&found->second.loop() == &loop_) {
        found->second.execute(std::move(request), std::move(reply));
    } else {
        found->second.execute(std::move(request), deliver_on(loop_, std::move(reply)));
    }
}

void router::execute(batch_request request, callback<batch_reply> reply) {
    route(std::move(request), std::move(reply));
}

void router::execute(scan_request request, callback<scan_page> reply) {
    route(std::move(request), std::move(reply));
}

void router::execute(aggregate_request request, callback<aggregate_totals> reply) {
    route(std::move(request), std::move(reply));
}

void router::administer(admin_request request, principal_ptr /*principal*/,
                        callback<admin_reply> reply) {
    coordinator->administer(std::move(request), deliver_on(loop_, std::move(reply)));
}

catalog_ptr router::catalog() const {
    board_.refresh(catalog_, edition_);
    return catalog_;
}

} // namespace troupe
