#include "actors/runtime/epoll_loop.hpp"

#include <algorithm>
#include <array>

#include <pthread.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>

#include "actors/runtime/cycle_clock.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

constexpr std::size_t read_buffer_size = 256 << 10;
constexpr std::size_t max_events = 256;
constexpr std::size_t max_thread_name = 15;

thread_local const epoll_loop* current_loop = nullptr;

kernel_handle opened(int number) {
    if (number < 0) {
        throw error(error_code::unavailable, "cannot start an event loop: " + last_system_error());
    }
    return kernel_handle(number);
}

bool control(const kernel_handle& poller, int action, int socket, std::uint32_t events, void* tag) {
    epoll_event event{.events = events, .data = {.ptr = tag}};
    return epoll_ctl(poller.get(), action, socket, &event) == 0;
}

void move_all(std::vector<task>& from, std::vector<task>& to) {
    if (to.empty()) {
        to.swap(from);
    } else {
        std::ranges::move(from, std::back_inserter(to));
        from.clear();
    }
}

} // namespace

epoll_loop::epoll_loop(std::size_t index, const std::string& thread_name)
    : index_(index), poller_(opened(epoll_create1(EPOLL_CLOEXEC))),
      doorbell_(opened(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK))),
      timer_(opened(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK))),
      read_buffer_(std::make_unique_for_overwrite<char[]>(read_buffer_size)) {
    // Edge-triggered, so that neither ever needs a read.
    for (kernel_handle* source : {&doorbell_, &timer_}) {
        ensure(control(poller_, EPOLL_CTL_ADD, source->get(), EPOLLIN | EPOLLET, source),
               "a new poller takes its doorbell and timer");
    }
    thread_ = std::thread([this] { run(); });
    pthread_setname_np(thread_.native_handle(), thread_name.substr(0, max_thread_name).c_str());
}

epoll_loop::~epoll_loop() {
    stop();
}

void epoll_loop::stop() {
    if (thread_.joinable()) {
        post([this] {
            shut();
            stopping_ = true;
        });
        thread_.join();
    }
}

void epoll_loop::post(task work) {
    if (is_current()) {
        tasks_.push_back(std::move(work));
        return;
    }
    {
        const std::scoped_lock lock(inbox_mutex_);
        inbox_.push_back(std::move(work));
        inbox_filled_ = true;
    }
    if (sleeping_ && sleeping_.exchange(false)) {
        eventfd_write(doorbell_.get(), 1);
    }
}

void epoll_loop::at_end_of_turn(task work) {
    end_of_turn_.push_back(std::move(work));
}

void epoll_loop::after_io(task work) {
    after_io_.push_back(std::move(work));
}

void epoll_loop::after(std::chrono::steady_clock::duration delay, task work) {
    const time_point now = std::chrono::steady_clock::now();
    timers_.emplace(now + std::clamp(delay, {}, time_point::max() - now), std::move(work));
    arm_timer();
}

void epoll_loop::rest_until(time_point next_turn) {
    next_turn_ = next_turn;
}

bool epoll_loop::is_current() const {
    return current_loop == this;
}

std::size_t epoll_loop::index() const {
    return index_;
}

bool epoll_loop::watch(int socket, std::uint32_t events, std::shared_ptr<watcher> added,
                       const void* group) {
    watcher* const tag = added.get();
    watchers_.emplace(tag, watched{std::move(added), group});
    return control(poller_, EPOLL_CTL_ADD, socket, events, tag);
}

void epoll_loop::change(int socket, std::uint32_t events, watcher& changed) {
    control(poller_, EPOLL_CTL_MOD, socket, events, &changed);
}

void epoll_loop::forget(int socket, watcher& forgotten) {
    // Closing would not be enough while a forked child still holds the socket.
    control(poller_, EPOLL_CTL_DEL, socket, 0, nullptr);
    forgotten_.push_back(std::move(watchers_.extract(&forgotten).mapped().watcher));
}

void epoll_loop::shut(const void* group) {
    std::vector<watcher*> members;
    for (const auto& [member, entry] : watchers_) {
        if (group == nullptr || entry.group == group) {
            members.push_back(member);
        }
    }
    for (watcher* member : members) {
        member->shut();
    }
}

void epoll_loop::flush_later(watcher& writer) {
    writers_.push_back(&writer);
}

std::span<char> epoll_loop::read_buffer() {
    return {read_buffer_.get(), read_buffer_size};
}

void epoll_loop::run() {
    current_loop = this;
    std::vector<task> deferred;
    while (!stopping_) {
        deferred.swap(after_io_);
        if (const time_point next = std::exchange(next_turn_, {});
            next != time_point() && deferred.empty()) {
            std::this_thread::sleep_until(next);
        }
        sleeping_ = deferred.empty();
        poll();
        take_inbox();
        move_all(deferred, tasks_);
        finish_turn();
        meter_.count_turn(cycles_since(turn_started_));
    }
    // What these hold belongs to this thread.
    std::exchange(timers_, {}).clear();
    std::exchange(after_io_, {}).clear();
    current_loop = nullptr;
}

void epoll_loop::poll() {
    std::array<epoll_event, max_events> events;
    // A poster fills the inbox and then looks at `sleeping_`; we do the reverse, so one of us sees
    // the other.
    const int timeout = sleeping_ && !inbox_filled_ ? -1 : 0;
    const int count = epoll_wait(poller_.get(), events.data(), events.size(), timeout);
    sleeping_.store(false, std::memory_order_relaxed);
    turn_started_ = read_cycles();
    for (const epoll_event& event : std::span(events).first(std::max(count, 0))) {
        if (event.data.ptr == &timer_) {
            expire_timers();
        } else if (event.data.ptr != &doorbell_) {
            static_cast<watcher*>(event.data.ptr)->ready(event.events);
        }
    }
}

void epoll_loop::take_inbox() {
    if (inbox_filled_) {
        const std::scoped_lock lock(inbox_mutex_);
        inbox_filled_.store(false, std::memory_order_relaxed);
        move_all(inbox_, tasks_);
    }
}

void epoll_loop::finish_turn() {
    while (true) {
        if (!tasks_.empty()) {
            meter_.deepest_queue = std::max(meter_.deepest_queue, tasks_.size());
            run_all(tasks_);
        } else if (!end_of_turn_.empty()) {
            run_all(end_of_turn_);
        } else if (!writers_.empty()) {
            watcher* const writer = writers_.back();
            writers_.pop_back();
            writer->flush();
        } else if (!forgotten_.empty()) {
            std::exchange(forgotten_, {}).clear();
        } else {
            return;
        }
    }
}

void epoll_loop::run_all(std::vector<task>& queue) {
    running_.swap(queue);
    for (task& work : running_) {
        std::exchange(work, nullptr)();
    }
    running_.clear();
}

void epoll_loop::expire_timers() {
    const auto pending = timers_.upper_bound(std::chrono::steady_clock::now());
    for (auto timer = timers_.begin(); timer != pending; timer = timers_.erase(timer)) {
        tasks_.push_back(std::move(timer->second));
    }
    armed_for_ = time_point::max();
    arm_timer();
}

void epoll_loop::arm_timer() {
    if (timers_.empty() || timers_.begin()->first >= armed_for_) {
        return;
    }
    armed_for_ = timers_.begin()->first;
    const auto due = armed_for_.time_since_epoch();
    const auto seconds = std::chrono::floor<std::chrono::seconds>(due);
    const itimerspec setting{.it_value = {seconds.count(), (due - seconds).count()}};
    timerfd_settime(timer_.get(), TFD_TIMER_ABSTIME, &setting, nullptr);
}

} // namespace troupe
