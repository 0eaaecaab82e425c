// One loop's `service`: it sends each request to its region's actor, or on to the node that has it,
// and brings the reply back to the loop.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "actors/cluster/route_table.hpp"
#include "actors/node/service.hpp"
#include "actors/runtime/runtime.hpp"
#include "actors/telemetry/recording/request_recorder.hpp"

namespace troupe {

class member;
struct region_resources;

/// The newest routes, for every loop.
class route_board {
public:
    void publish(route_table_ptr next) {
        const std::lock_guard guard(mutex_);
        routes_.swap(next);
        ++edition_;
    }

    /// Costs one load unless there are newer ones.
    void refresh(route_table_ptr& copy, std::uint64_t& edition) const {
        if (edition != edition_) {
            const std::lock_guard guard(mutex_);
            copy = routes_;
            edition = edition_;
        }
    }

    catalog_ptr catalog() const {
        const std::lock_guard guard(mutex_);
        return routes_->catalog;
    }

private:
    mutable std::mutex mutex_;
    route_table_ptr routes_;
    std::atomic<std::uint64_t> edition_ = 0;
};

/// The index of the loop that runs a region's actor.
inline std::size_t home_of(region_id region, const runtime& loops) {
    return raw(region) % loops.size();
}

class router final : public service {
public:
    router(runtime& loops, event_loop& loop, const route_board& board, member& node,
           const region_resources& resources)
        : loops_(loops), loop_(loop), board_(board), member_(node), resources_(resources) {}

    void execute(batch_request request, callback<batch_reply> reply) override;
    void execute(scan_request request, callback<scan_page> reply) override;
    void execute(aggregate_request request, callback<aggregate_totals> reply) override;
    void execute(task_request request, callback<task_reply> reply) override;
    void administer(admin_request request, principal_ptr principal,
                    callback<admin_reply> reply) override;
    catalog_ptr catalog() const override;
    std::uint64_t catalog_version() const override;
    const request_limits& limits() const override;
    node_id self() const override;

    /// The newest. Those that it had before keep their regions' actors alive.
    const route_table& routes() const {
        board_.refresh(routes_, edition_);
        return *routes_;
    }

    /// Requests are recorded from the first call on.
    telemetry::request_recorder& recorder();

private:
    template <class Request, class Reply>
    void dispatch(Request request, callback<Reply> reply);

    runtime& loops_;
    event_loop& loop_;
    const route_board& board_;
    member& member_;
    const region_resources& resources_;
    mutable route_table_ptr routes_;
    mutable std::uint64_t edition_ = 0;
    std::optional<telemetry::request_recorder> recorder_;
};

} // namespace troupe
