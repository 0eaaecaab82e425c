// Lets a job wait for calls that answer by callback, any number of them at once.
//
//     replies<> flushed(jobs);
//     for (const region_id region : regions) {
//         flush(region, flushed.expect());
//     }
//     co_await flushed.all();
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "actors/coordinator/cluster_access.hpp"
#include "actors/coordinator/job.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

/// Replies that come after it is destroyed are dropped.
template <class Value = done>
class replies {
public:
    explicit replies(scheduler& jobs) : state_(std::make_shared<state>(jobs)) {}
    replies(const replies&) = delete;

    ~replies() {
        state_->waiting = nullptr;
    }

    callback<Value> expect() {
        ++state_->missing;
        state_->results.emplace_back();
        return [shared = state_, index = state_->results.size() - 1](result<Value> reply) {
            shared->take(index, std::move(reply));
        };
    }

    /// Calling the result makes `failure` the reply of all that are still missing.
    callback<done> give_up(const error& failure) {
        return [weak = std::weak_ptr(state_), failure](const result<done>& /*elapsed*/) {
            const std::shared_ptr<state> shared = weak.lock();
            const std::size_t expected = shared ? shared->results.size() : 0;
            for (std::size_t index = 0; index < expected; ++index) {
                shared->take(index, failure);
            }
        };
    }

    /// Waits for every reply, and gives the first error among them.
    job<std::optional<error>> settled() {
        co_await arrival(*state_);
        for (const std::optional<result<Value>>& reply : state_->results) {
            if (!reply->ok()) {
                co_return reply->error();
            }
        }
        co_return std::nullopt;
    }

    /// Waits for every reply, and throws the first error among them.
    job<> all() {
        const std::optional<error> failure = co_await settled();
        if (failure) {
            throw error(*failure);
        }
    }

    /// In the order expected.
    result<Value>& operator[](std::size_t index) {
        return *state_->results[index];
    }

private:
    struct state {
        explicit state(scheduler& owner) : jobs(owner) {}

        void take(std::size_t index, result<Value> reply) {
            if (results[index]) {
                return;
            }
            results[index] = std::move(reply);
            if (--missing == 0 && waiting) {
                jobs.wake(std::exchange(waiting, nullptr));
            }
        }

        scheduler& jobs;
        std::vector<std::optional<result<Value>>> results;
        std::size_t missing = 0;
        std::coroutine_handle<> waiting;
    };

    class arrival {
    public:
        explicit arrival(state& awaited) : awaited_(awaited) {}

        bool await_ready() const {
            return awaited_.missing == 0;
        }

        void await_suspend(std::coroutine_handle<> waiting) {
            awaited_.waiting = waiting;
        }

        void await_resume() const {}

    private:
        state& awaited_;
    };

    std::shared_ptr<state> state_;
};

inline job<> pause(scheduler& jobs, cluster_access& cluster, std::chrono::milliseconds delay) {
    replies<> elapsed(jobs);
    cluster.after(delay, elapsed.expect());
    co_await elapsed.all();
}

} // namespace troupe
