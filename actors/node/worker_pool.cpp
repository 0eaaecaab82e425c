#include "actors/node/worker_pool.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include "actors/node/spare_memory.hpp"

namespace troupe {

worker_pool::~worker_pool() {
    {
        const std::lock_guard guard(mutex_);
        stopping_ = true;
    }
    changed_.notify_all();
    threads_.clear();
}

void worker_pool::run(task work, event_loop& loop, callback<done> reply) {
    ++backlog_;
    {
        const std::lock_guard guard(mutex_);
        queue_.push_back({std::move(work), &loop, std::move(reply)});
        if (queue_.size() > resting_ && threads_.size() < most_threads_ && !stopping_) {
            threads_.emplace_back([this] { serve(); });
        }
    }
    changed_.notify_one();
}

void worker_pool::serve() {
    ::pthread_setname_np(::pthread_self(), name_.c_str());
    ::setpriority(PRIO_PROCESS, static_cast<id_t>(::gettid()), niceness_);
    std::unique_lock lock(mutex_);
    while (!stopping_) {
        if (queue_.empty()) {
            ++resting_;
            const auto woken = changed_.wait_for(lock, std::chrono::seconds(1));
            --resting_;
            if (woken == std::cv_status::timeout) {
                lock.unlock();
                release_spare_memory();
                lock.lock();
            }
            continue;
        }
        job next = std::move(queue_.front());
        queue_.pop_front();
        lock.unlock();
        result<done> outcome = attempt([&] {
            next.work();
            return done{};
        });
        next.work = nullptr;
        --backlog_;
        next.loop->post(std::bind_front(std::move(next.reply), std::move(outcome)));
        lock.lock();
    }
}

} // namespace troupe
