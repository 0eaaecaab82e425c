// The thread that writes the commit log. All that arrives during one sync shares the next.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "actors/runtime/event_loop.hpp"
#include "actors/telemetry/recording/histogram.hpp"
#include "persistence/log/commit_log.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

/// Called on the log's thread.
struct log_hooks {
    std::function<log_position(region_id)> flushed;
    std::function<void(std::vector<region_id>)> flush; ///< They keep the log over its size.
    std::function<void(bool)> set_full;
    std::function<void(const error&)> halt;
};

/// Entries that one loop has appended in one turn.
struct log_parcel {
    std::string entries;
    event_loop* loop = nullptr;
    std::vector<task> when_durable;
};

class log_writer {
public:
    log_writer(std::unique_ptr<commit_log> log, std::uint64_t size_limit, log_hooks hooks);
    log_writer(const log_writer&) = delete;
    log_writer& operator=(const log_writer&) = delete;

    /// Writes what has been submitted, unless the disk is full.
    ~log_writer();

    /// While the disk is full, parcels wait. After any other fault none is ever confirmed.
    void submit(log_parcel parcel);

    /// How long its thread has been waiting for the disk.
    std::chrono::steady_clock::duration busy_for() const;

    /// Of the writes since the last call, each with its sync.
    telemetry::histogram take_sync_times();

private:
    void serve();
    bool write(const std::vector<log_parcel>& parcels);
    static void confirm(std::vector<log_parcel>& parcels);
    void trim();

    std::unique_ptr<commit_log> log_;
    std::uint64_t size_limit_;
    log_hooks hooks_;

    /// The greatest time while its thread rests.
    std::atomic<std::chrono::steady_clock::time_point> busy_since_ =
        std::chrono::steady_clock::time_point::max();
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<log_parcel> waiting_;
    telemetry::histogram sync_times_;
    bool stopping_ = false;
    std::jthread thread_;
};

/// One loop's way into the log. It hands over at the end of each turn. In a long turn it does so
/// sooner, and the disk starts on the first entries while the loop makes the rest.
class log_lane {
public:
    log_lane(event_loop& loop, std::function<void(log_parcel)> submit)
        : loop_(loop), submit_(std::move(submit)) {}

    /// Returns the number of the parcel that takes the entry.
    std::uint64_t append(const log_entry& entry);

    void when_durable(task work) {
        parcel_.when_durable.push_back(std::move(work));
    }

    /// Between requests. A sync within one would cost the processor's time and answer nobody.
    void hand_over_if_many();

private:
    void hand_over();

    event_loop& loop_;
    std::function<void(log_parcel)> submit_;
    log_parcel parcel_;
    std::size_t entries_ = 0;
    std::uint64_t parcel_number_ = 0;
    std::size_t last_size_ = 0;
};

} // namespace troupe
