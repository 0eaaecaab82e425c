// One copy of a region as a state machine: events come in as calls, and effects go out through its
// environment. It has no thread, socket or clock of its own, so a test can drive it without a
// server.
#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "actors/region/backup_role.hpp"
#include "actors/region/batch_path.hpp"
#include "actors/region/compactor.hpp"
#include "actors/region/feed_path.hpp"
#include "actors/region/ingest_path.hpp"
#include "actors/region/key_samples.hpp"
#include "actors/region/primary_role.hpp"
#include "actors/region/region_port.hpp"
#include "actors/region/scan_path.hpp"
#include "actors/region/waiting_line.hpp"
#include "protocol/model/region_task.hpp"

namespace troupe {

/// Call `advance` after each event. The promises of `region_port` hold, but a reply may run within
/// the call that took it.
class region {
public:
    region(std::shared_ptr<region_store> store, region_environment& environment);
    region(const region&) = delete;
    region& operator=(const region&) = delete;
    ~region();

    template <class Request, class Reply>
    void execute(Request request, callback<Reply> reply) {
        admit(std::move(request), std::move(reply));
    }

    /// A snapshot's region, which serves no rows, takes the tasks that only read its segments.
    void execute(task_request request, callback<task_reply> reply);

    void assign(region_duty duty, callback<done> reply);
    void call(const node_request& request, callback<node_reply> reply);
    void receive(node_id from, const peer::region_message& message);
    void contacts_changed();

    /// Once it has answered, it has no work under way and may be destroyed.
    void close(callback<done> reply);

    /// The log has synced this many of the entries appended through the environment.
    void logged(std::uint64_t count);

    /// Every `tick_period`.
    void tick();
    static constexpr std::chrono::milliseconds tick_period{500};

    void advance();

private:
    enum class phase : std::uint8_t { unassigned, opening, open, closed };

    static bool may_use_any_copy(const batch_request& request);
    static bool may_use_any_copy(const task_request& request);

    template <class Request>
    static bool may_use_any_copy(const Request& request) {
        return request.reach == reach::local_copy;
    }

    template <class Request, class Reply>
    void admit(Request request, callback<Reply> reply) {
        const bool any_copy = may_use_any_copy(request);
        if (requests_.empty() && can_serve(any_copy)) [[likely]] {
            serve(std::move(request), std::move(reply));
            return;
        }
        requests_.add([this, any_copy] { return can_serve(any_copy) || refusal(any_copy); },
                      [this, any_copy, request = std::move(request), reply](bool in_time) mutable {
                          if (const auto refused = in_time ? refusal(any_copy) : unready()) {
                              reply(*refused);
                          } else {
                              serve(std::move(request), std::move(reply));
                          }
                      });
    }

    template <class Request, class Reply>
    void serve(Request&& request, callback<Reply> reply) {
        samples_.note(request);
        if constexpr (std::is_same_v<Request, batch_request>) {
            batches_.execute(std::forward<Request>(request), std::move(reply));
        } else {
            scans_.execute(request, std::move(reply));
        }
    }

    bool can_serve(bool any_copy);
    std::optional<error> refusal(bool any_copy) const;
    std::optional<error> unready() const;
    error not_serving(std::string_view why) const;

    void open_segments(callback<done> reply);
    void warm_cache();
    void consider_compaction(bool quiet);
    void take_role();
    void step_back(const error& reason);
    void stop_following();
    void stop_serving();
    void publish_state();

    // In region_tasks.cpp.
    void serve(task_request&& request, callback<task_reply> reply);
    void perform(const tasks::read_changes& task, callback<change_page> reply);
    void perform(const tasks::mark_changes& task, const callback<std::vector<feed_place>>& reply);
    void perform(const tasks::ingest& task, callback<ingest_reply> reply);

    // In snapshot_tasks.cpp.
    void perform(const tasks::list_segments& task, callback<std::string> reply);
    void perform(const tasks::read_segment& task, callback<std::string> reply);
    void answer_from_disk(std::function<std::string()> work, callback<std::string> reply);

    // In region_calls.cpp.
    void answer(const node_call::flush& request, const callback<node_reply>& reply);
    void answer(const node_call::compact& request, const callback<node_reply>& reply);
    void answer(const node_call::middle_key& request, const callback<node_reply>& reply);
    void answer(const node_call::hold& request, const callback<node_reply>& reply);
    void answer(const node_call::derive& request, const callback<node_reply>& reply);
    void answer(const node_call::read_committed& request, const callback<node_reply>& reply);
    void answer(const node_call::inspect& request, const callback<node_reply>& reply);
    void when(std::function<bool()> ready, const callback<node_reply>& reply, task then);

    std::shared_ptr<region_store> store_;
    region_environment& environment_;
    batch_path batches_;
    scan_path scans_;
    feed_path feed_;
    flusher flusher_;
    compactor compactor_;
    segment_fetcher fetcher_;
    ingest_path ingests_{*store_, environment_};
    load_keeper loads_{*store_, environment_};
    key_samples samples_;
    std::optional<primary_role> primary_;
    std::optional<backup_role> backup_;

    phase phase_ = phase::unassigned;
    bool is_opening_ = false;
    bool serves_ = false;
    bool of_snapshot_ = false;
    int disk_answers_ = 0;        ///< Under way.
    bool lacks_segments_ = false; ///< One could not be opened.
    earlier_reigns earlier_;
    std::vector<change_id> holds_;

    waiting_line requests_{waiting_line::order::strict, 4};
    waiting_line calls_{waiting_line::order::any, 8};
    bool is_polling_ = false;
    callback<done> closing_;
    copy_report reported_;
    std::stop_source stop_warming_;

    sequence applied_at_tick_{};
    int quiet_ticks_ = 0;
};

} // namespace troupe
