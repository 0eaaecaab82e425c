#include "actors/region/region_actor.hpp"

#include <spdlog/spdlog.h>

#include "actors/region/region.hpp"
#include "actors/runtime/delivery.hpp"
#include "actors/runtime/loop_actor.hpp"
#include "persistence/segment/segment_store.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe {

namespace {

template <class Request, class Reply>
struct serve_message {
    TROUPE_LOCAL_MESSAGE;
    Request request;
    callback<Reply> reply;
};

using batch_message = serve_message<batch_request, batch_reply>;
using scan_message = serve_message<scan_request, scan_page>;
using aggregate_message = serve_message<aggregate_request, aggregate_totals>;
using task_message = serve_message<task_request, task_reply>;

/// The end of a wait for the log, a timer or another thread.
struct resume_message {
    TROUPE_LOCAL_MESSAGE;
    task work;
};

struct assign_message {
    TROUPE_LOCAL_MESSAGE;
    region_duty duty;
    callback<done> reply;
};

/// A flush, a compaction, or a step of a split.
struct call_message {
    TROUPE_LOCAL_MESSAGE;
    node_request request;
    callback<node_reply> reply;
};

struct peer_message {
    TROUPE_LOCAL_MESSAGE;
    node_id from{};
    peer::region_message message;
};

struct contacts_message {
    TROUPE_LOCAL_MESSAGE;
};

struct close_message {
    TROUPE_LOCAL_MESSAGE;
    callback<done> stopped;
    callback<done> closed;
};

/// The actor owns its handle, so that nothing else has to let go of it before the runtime stops.
struct start_message {
    TROUPE_LOCAL_MESSAGE;
    std::shared_ptr<caf::actor> self;
};

class serving_actor final : public loop_actor<>, private region_environment {
public:
    serving_actor(caf::actor_config& config, region_outlet* outlet,
                  std::shared_ptr<region_store> store)
        : loop_actor(config), outlet_(*outlet), id_(store->descriptor.id),
          cache_(store->resources.segments.cache()),
          region_(
              std::make_unique<region>(std::move(store), static_cast<region_environment&>(*this))) {
        cache_.charge(fixed_bytes);
    }

    caf::behavior make_behavior() override {
        return {
            [this](batch_message& message) {
                serve(message);
                outlet_.request_is_appended();
            },
            [this](resume_message& message) {
                message.work();
                region_->advance();
            },
            [this](scan_message& message) { serve(message); },
            [this](aggregate_message& message) { serve(message); },
            [this](task_message& message) { serve(message); },
            [this](peer_message& message) {
                region_->receive(message.from, message.message);
                region_->advance();
                outlet_.request_is_appended();
            },
            [this](assign_message& message) {
                region_->assign(std::move(message.duty), std::move(message.reply));
                region_->advance();
            },
            [this](call_message& message) {
                region_->call(message.request, std::move(message.reply));
                region_->advance();
            },
            [this](contacts_message& /*message*/) {
                region_->contacts_changed();
                region_->advance();
            },
            [this](close_message& message) {
                region_->close(std::move(message.closed));
                message.stopped(done{});
                region_->advance();
            },
            [this](start_message& message) {
                self_ = std::move(message.self);
                schedule_tick();
            },
        };
    }

    void on_exit() override {
        self_.reset();
        region_.reset();
        cache_.charge(-fixed_bytes);
    }

private:
    /// About what an open region takes besides its data, in queues and buffers.
    static constexpr std::ptrdiff_t fixed_bytes = 24 << 10;

    template <class Message>
    void serve(Message& message) {
        region_->execute(std::move(message.request), std::move(message.reply));
        region_->advance();
    }

    /// The task holds no actor handle, so it may outlive the actor system.
    task as_message(task work) const {
        return [self = std::weak_ptr(self_), work = std::move(work)]() mutable {
            if (const auto alive = self.lock()) {
                tell(*alive, resume_message{std::move(work)});
            }
        };
    }

    void schedule_tick() {
        after(region::tick_period, [this] {
            region_->tick();
            schedule_tick();
        });
    }

    stamp wall_clock() override {
        return troupe::wall_clock();
    }

    std::chrono::steady_clock::time_point steady_clock() override {
        return std::chrono::steady_clock::now();
    }

    void append_to_log(const log_entry& entry) override {
        // One notice from the log covers all that the region appends to a parcel.
        const std::uint64_t parcel = outlet_.append_to_log(entry);
        if (std::exchange(parcel_, parcel) != parcel) {
            last_in_parcel_ = std::make_shared<std::uint64_t>();
            outlet_.when_logged(
                as_message([this, last = last_in_parcel_] { region_->logged(*last); }));
        }
        *last_in_parcel_ = ++appended_;
    }

    void after(std::chrono::microseconds delay, task work) override {
        delay.count() == 0 ? loop().after_io(as_message(std::move(work)))
                           : loop().after(delay, as_message(std::move(work)));
    }

    void run(work_kind kind, task work, callback<done> reply) override {
        outlet_.run(kind, std::move(work),
                    [self = std::weak_ptr(self_), reply = std::move(reply)](result<done> outcome) {
                        if (const auto alive = self.lock()) {
                            tell(*alive,
                                 resume_message{std::bind_front(reply, std::move(outcome))});
                        }
                    });
    }

    void memstores_are_large() override {
        outlet_.memstores_are_large();
    }

    void stored_size_changed() override {
        outlet_.stored_size_changed();
    }

    void send(node_id to, peer::region_message message) override {
        outlet_.send(to, std::move(message));
    }

    void report(copy_report state) override {
        outlet_.report(id_, std::move(state));
    }

    void warn(const std::string& warning) override {
        spdlog::warn("region {}: {}", raw(id_), warning);
    }

    void halt(const error& cause) override {
        outlet_.halt(cause);
    }

    region_outlet& outlet_;
    region_id id_;
    block_cache& cache_;
    std::unique_ptr<region> region_;
    std::shared_ptr<caf::actor> self_; ///< Null once the actor has ended.
    std::uint64_t parcel_ = 0;
    std::uint64_t appended_ = 0;
    std::shared_ptr<std::uint64_t> last_in_parcel_;
};

class actor_port final : public region_port, public std::enable_shared_from_this<actor_port> {
public:
    actor_port(caf::actor actor, event_loop& first_loop) : first_loop_(first_loop) {
        const auto handle = std::make_shared<caf::actor>(std::move(actor));
        actor_ = handle;
        tell(*handle, start_message{handle});
    }

    actor_port(const actor_port&) = delete;
    actor_port& operator=(const actor_port&) = delete;

    ~actor_port() override {
        if (const auto alive = actor_.lock()) {
            end_actor(*alive);
        }
    }

    void execute(batch_request request, callback<batch_reply> reply) override {
        send(batch_message{std::move(request), std::move(reply)});
    }

    void execute(scan_request request, callback<scan_page> reply) override {
        send(scan_message{std::move(request), std::move(reply)});
    }

    void execute(aggregate_request request, callback<aggregate_totals> reply) override {
        send(aggregate_message{std::move(request), std::move(reply)});
    }

    void execute(task_request request, callback<task_reply> reply) override {
        send(task_message{std::move(request), std::move(reply)});
    }

    void assign(region_duty duty, callback<done> reply) override {
        send(assign_message{std::move(duty), on_first_loop(std::move(reply))});
    }

    void call(node_request request, callback<node_reply> reply) override {
        send(call_message{std::move(request), reply ? on_first_loop(std::move(reply)) : nullptr});
    }

    void receive(node_id from, peer::region_message message) override {
        send(peer_message{from, std::move(message)});
    }

    void contacts_changed() override {
        send(contacts_message{});
    }

    void close(callback<done> stopped, callback<done> closed) override {
        send(close_message{on_first_loop(std::move(stopped)), on_first_loop(std::move(closed))});
    }

private:
    template <class Message>
    void send(Message message) const {
        if (const auto alive = actor_.lock()) {
            tell(*alive, std::move(message));
        }
    }

    /// The actor lives until it has answered.
    template <class Value>
    callback<Value> on_first_loop(callback<Value> reply) {
        return deliver_on(first_loop_, std::move(reply), shared_from_this());
    }

    event_loop& first_loop_;
    std::weak_ptr<caf::actor> actor_;
};

} // namespace

std::shared_ptr<region_port> spawn_region(runtime& actors, region_outlet& outlet,
                                          std::shared_ptr<region_store> store) {
    return std::make_shared<actor_port>(
        spawn_on<serving_actor>(actors, outlet.loop(), &outlet, std::move(store)), actors.loop(0));
}

} // namespace troupe
