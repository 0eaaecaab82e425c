#include "actors/node/log_writer.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <pthread.h>

#include "actors/node/time_slice.hpp"

namespace troupe {

using namespace std::chrono_literals;

log_writer::log_writer(std::unique_ptr<commit_log> log, std::uint64_t size_limit, log_hooks hooks)
    : log_(std::move(log)), size_limit_(size_limit), hooks_(std::move(hooks)), thread_([this] {
          ::pthread_setname_np(::pthread_self(), "log");
          // It wakes twice for each sync, has little to do, and every writer waits for it.
          ask_for_time_slice(100us);
          try {
              serve();
          } catch (const error& failure) {
              hooks_.halt(failure);
          }
      }) {}

log_writer::~log_writer() {
    {
        const std::lock_guard guard(mutex_);
        stopping_ = true;
    }
    changed_.notify_one();
}

void log_writer::submit(log_parcel parcel) {
    {
        const std::lock_guard guard(mutex_);
        waiting_.push_back(std::move(parcel));
    }
    changed_.notify_one();
}

std::chrono::steady_clock::duration log_writer::busy_for() const {
    const auto now = std::chrono::steady_clock::now();
    return now - std::min(now, busy_since_.load());
}

telemetry::histogram log_writer::take_sync_times() {
    const std::lock_guard guard(mutex_);
    return std::exchange(sync_times_, {});
}

void log_writer::serve() {
    constexpr auto trim_period = 100ms;
    constexpr int periods_until_idle = 10;
    auto next_trim = std::chrono::steady_clock::now();
    int idle_periods = 0;
    bool full = false;
    std::optional<std::chrono::steady_clock::duration> sync_time;
    std::vector<log_parcel> parcels;
    for (bool stopping = false; !stopping;) {
        {
            busy_since_ = std::chrono::steady_clock::time_point::max();
            std::unique_lock lock(mutex_);
            if (const auto took = std::exchange(sync_time, std::nullopt)) {
                sync_times_.add(*took / 1us);
            }
            changed_.wait_until(lock, next_trim,
                                [&] { return stopping_ || (!full && !waiting_.empty()); });
            stopping = stopping_;
            std::ranges::move(waiting_, std::back_inserter(parcels));
            waiting_.clear();
        }
        busy_since_ = std::chrono::steady_clock::now();
        const bool writes = !parcels.empty();
        if (writes) {
            idle_periods = 0;
            if (const bool written = write(parcels); written == full) {
                full = !written;
                hooks_.set_full(full);
            }
            if (!full) {
                confirm(parcels);
            }
        }
        const auto now = std::chrono::steady_clock::now();
        if (writes && !full) {
            sync_time = now - busy_since_.load();
        }
        if (now >= next_trim) {
            next_trim = now + trim_period;
            trim();
            idle_periods = std::min(idle_periods + 1, periods_until_idle);
            if (idle_periods == periods_until_idle) {
                log_->settle();
            }
        }
    }
}

/// False if the disk is full.
bool log_writer::write(const std::vector<log_parcel>& parcels) {
    std::vector<std::string_view> buffers(parcels.size());
    std::ranges::transform(parcels, buffers.begin(), &log_parcel::entries);
    return if_space_allows([&] { log_->append(buffers); });
}

/// Each loop gets its parcels back at once, and frees what it allocated.
void log_writer::confirm(std::vector<log_parcel>& parcels) {
    while (!parcels.empty()) {
        event_loop& loop = *parcels.front().loop;
        std::vector<log_parcel> own;
        std::vector<log_parcel> others;
        for (log_parcel& parcel : parcels) {
            (parcel.loop == &loop ? own : others).push_back(std::move(parcel));
        }
        parcels = std::move(others);
        loop.post([own = std::move(own)] {
            for (const log_parcel& parcel : own) {
                for (const task& work : parcel.when_durable) {
                    work();
                }
            }
        });
    }
}

void log_writer::trim() {
    log_->release(hooks_.flushed);
    if (std::vector<region_id> regions = log_->regions_beyond(size_limit_); !regions.empty()) {
        hooks_.flush(std::move(regions));
    }
}

std::uint64_t log_lane::append(const log_entry& entry) {
    constexpr std::size_t full_parcel = 512 << 10;
    if (parcel_.entries.size() >= full_parcel) {
        hand_over();
    }
    if (entries_++ == 0) {
        ++parcel_number_;
        parcel_.loop = &loop_;
        parcel_.entries.reserve(std::min<std::size_t>(last_size_ + (last_size_ / 8), 1 << 20));
        loop_.at_end_of_turn([this] { hand_over(); });
    }
    encode(entry, parcel_.entries);
    return parcel_number_;
}

void log_lane::hand_over_if_many() {
    if (constexpr std::size_t many = 64; entries_ >= many) {
        hand_over();
    }
}

void log_lane::hand_over() {
    if (std::exchange(entries_, 0) != 0) {
        last_size_ = parcel_.entries.size();
        submit_(std::exchange(parcel_, {}));
    }
}

} // namespace troupe
