// Threads for work that blocks, which an event loop must never do.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "actors/runtime/event_loop.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

class worker_pool {
public:
    /// Threads start as they are needed. `niceness` lowers their claim on the processor.
    worker_pool(std::string name, std::size_t most_threads, int niceness = 0)
        : name_(std::move(name)), most_threads_(most_threads), niceness_(niceness) {}

    worker_pool(const worker_pool&) = delete;
    worker_pool& operator=(const worker_pool&) = delete;

    /// Finishes the work under way and drops what is queued.
    ~worker_pool();

    /// `reply` runs on `loop`, with the `error` that the work throws, if any.
    void run(task work, event_loop& loop, callback<done> reply);

    /// The work that runs or waits.
    std::size_t backlog() const {
        return backlog_;
    }

private:
    struct job {
        task work;
        event_loop* loop = nullptr;
        callback<done> reply;
    };

    void serve();

    std::string name_;
    std::size_t most_threads_;
    int niceness_;

    std::atomic<std::size_t> backlog_ = 0;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<job> queue_;
    std::size_t resting_ = 0;
    bool stopping_ = false;
    std::vector<std::jthread> threads_;
};

} // namespace troupe
