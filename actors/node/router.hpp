// One loop's `service`: it knows each open region's actor, and brings replies back to the loop.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include <absl/container/flat_hash_map.h>

#include "actors/node/service.hpp"
#include "actors/region/region_actor.hpp"

namespace troupe {

class coordinator_actor;

/// The newest catalog, for every loop.
class catalog_board {
public:
    void publish(catalog_ptr next) {
        const std::lock_guard guard(mutex_);
        catalog_.swap(next);
        ++edition_;
    }

    /// Costs one load unless there is a newer one.
    void refresh(catalog_ptr& copy, std::uint64_t& edition) const {
        if (edition != edition_) {
            const std::lock_guard guard(mutex_);
            copy = catalog_;
            edition = edition_;
        }
    }

private:
    mutable std::mutex mutex_;
    catalog_ptr catalog_;
    std::atomic<std::uint64_t> edition_ = 0;
};

/// Makes a callback that may be called on any thread, and runs `reply` later on `loop`.
template <class Value>
callback<Value> deliver_on(event_loop& loop, callback<Value> reply) {
    return [&loop, reply = std::move(reply)](result<Value> outcome) mutable {
        loop.post([reply = std::move(reply), outcome = std::move(outcome)]() mutable {
            reply(std::move(outcome));
        });
    };
}

class router final : public service {
public:
    router(event_loop& loop, const catalog_board& board, const request_limits& limits)
        : loop_(loop), board_(board), limits_(limits) {}

    void execute(batch_request request, callback<batch_reply> reply) override;
    void execute(scan_request request, callback<scan_page> reply) override;
    void execute(aggregate_request request, callback<aggregate_totals> reply) override;
    void administer(admin_request request, principal_ptr principal,
                    callback<admin_reply> reply) override;
    catalog_ptr catalog() const override;

    const request_limits& limits() const override {
        return limits_;
    }

    coordinator_actor* coordinator = nullptr;
    absl::flat_hash_map<region_id, region_actor> regions;

private:
    template <class Request, class Reply>
    void route(Request request, callback<Reply> reply);

    event_loop& loop_;
    const catalog_board& board_;
    const request_limits& limits_;
    mutable catalog_ptr catalog_;
    mutable std::uint64_t edition_ = 0;
};

error region_not_open(region_id region);

} // namespace troupe
