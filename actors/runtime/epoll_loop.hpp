// The event loop itself. A turn is one `epoll_wait`, the sockets that it names, the tasks and
// actors that they cause, and then one write for each socket that has output.
//
// It uses epoll directly because Asio's reactor adds a system call to every read: a `recv` that
// finds nothing, or an `epoll_ctl`.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "actors/runtime/event_loop.hpp"
#include "actors/runtime/kernel_handle.hpp"
#include "actors/runtime/loop_meter.hpp"

namespace troupe {

/// Something that waits on a socket.
class watcher {
public:
    virtual ~watcher() = default;

    /// May still be called in the turn in which it was forgotten.
    virtual void ready(std::uint32_t events) = 0;

    /// Asked for by `flush_later`.
    virtual void flush() {}

    /// Its listener or its loop is stopping: it must close now, and call `forget`.
    virtual void shut() = 0;
};

/// All but `post`, `is_current`, `index` and `stop` are for the loop's own thread.
class epoll_loop final : public event_loop {
public:
    epoll_loop(std::size_t index, const std::string& thread_name);
    ~epoll_loop() override;

    void post(task work) override;
    void at_end_of_turn(task work) override;
    void after_io(task work) override;
    void rest_until(std::chrono::steady_clock::time_point next_turn) override;
    void after(std::chrono::steady_clock::duration delay, task work) override;
    bool is_current() const override;
    std::size_t index() const override;

    /// Level-triggered. Keeps the watcher until it is forgotten. False if the kernel refuses.
    bool watch(int socket, std::uint32_t events, std::shared_ptr<watcher> added, const void* group);
    void change(int socket, std::uint32_t events, watcher& changed);

    /// The watcher lives to the end of the turn.
    void forget(int socket, watcher& forgotten);

    /// Shuts the watchers of one group, or all of them.
    void shut(const void* group = nullptr);

    /// Calls the watcher's `flush` as the last thing in this turn.
    void flush_later(watcher& writer);

    /// Where every connection of the loop reads, so that an idle one needs no buffer.
    std::span<char> read_buffer();

    loop_meter& meter() {
        return meter_;
    }

    /// Runs what has been posted, then ends the thread.
    void stop();

private:
    using time_point = std::chrono::steady_clock::time_point;

    struct watched {
        std::shared_ptr<troupe::watcher> watcher;
        const void* group;
    };

    void run();
    void poll();
    void take_inbox();
    void finish_turn();
    void run_all(std::vector<task>& queue);
    void expire_timers();
    void arm_timer();

    std::size_t index_;
    kernel_handle poller_;
    kernel_handle doorbell_;
    kernel_handle timer_;

    std::vector<task> tasks_;
    std::vector<task> end_of_turn_;
    std::vector<task> after_io_;
    std::vector<task> running_;
    std::vector<watcher*> writers_;
    std::multimap<time_point, task> timers_;
    time_point armed_for_ = time_point::max();
    time_point next_turn_; ///< Zero unless the loop is to rest.
    std::unordered_map<watcher*, watched> watchers_;
    std::vector<std::shared_ptr<watcher>> forgotten_;
    std::unique_ptr<char[]> read_buffer_;
    bool stopping_ = false;
    std::int64_t turn_started_ = 0;
    loop_meter meter_;

    // What other threads touch has cache lines of its own.
    alignas(64) std::mutex inbox_mutex_;
    std::vector<task> inbox_;
    std::atomic<bool> inbox_filled_ = false;
    std::atomic<bool> sleeping_ = false;

    std::thread thread_;
};

} // namespace troupe
