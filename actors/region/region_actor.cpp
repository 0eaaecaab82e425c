#include "actors/region/region_actor.hpp"

#include <spdlog/spdlog.h>

#include "actors/region/region.hpp"
#include "actors/runtime/loop_actor.hpp"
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

/// The end of a wait for the log, a timer or another thread.
struct resume_message {
    TROUPE_LOCAL_MESSAGE;
    task work;
};

struct start_message {
    TROUPE_LOCAL_MESSAGE;
    callback<done> reply;
};

struct reopen_message {
    TROUPE_LOCAL_MESSAGE;
    troupe::epoch epoch{};
    std::shared_ptr<const table_schema> schema;
    callback<done> reply;
};

struct flush_message {
    TROUPE_LOCAL_MESSAGE;
    callback<done> reply;
};

struct compact_message {
    TROUPE_LOCAL_MESSAGE;
    bool major = false;
    std::optional<family_id> family;
    callback<done> reply;
};

struct middle_key_message {
    TROUPE_LOCAL_MESSAGE;
    callback<std::optional<std::string>> reply;
};

struct seal_message {
    TROUPE_LOCAL_MESSAGE;
    callback<done> reply;
};

struct close_message {
    TROUPE_LOCAL_MESSAGE;
    callback<done> reply;
};

class serving_actor final : public loop_actor<>, private region_environment {
public:
    serving_actor(caf::actor_config& config, region_outlet* outlet,
                  std::shared_ptr<region_store> store)
        : loop_actor(config), outlet_(*outlet), id_(store->descriptor.id),
          region_(std::make_unique<region>(std::move(store),
                                           static_cast<region_environment&>(*this))) {}

    caf::behavior make_behavior() override {
        self_ = std::make_shared<caf::actor>(caf::actor_cast<caf::actor>(this));
        schedule_tick();
        return {
            [this](batch_message& message) { serve(message); },
            [this](resume_message& message) {
                message.work();
                region_->advance();
            },
            [this](scan_message& message) { serve(message); },
            [this](aggregate_message& message) { serve(message); },
            [this](start_message& message) {
                region_->start(std::move(message.reply));
                region_->advance();
            },
            [this](reopen_message& message) {
                region_->reopen(message.epoch, std::move(message.schema));
                message.reply(done{});
                region_->advance();
            },
            [this](flush_message& message) {
                region_->flush(std::move(message.reply));
                region_->advance();
            },
            [this](compact_message& message) {
                region_->compact(message.major, message.family, std::move(message.reply));
            },
            [this](middle_key_message& message) { message.reply(region_->middle_key()); },
            [this](seal_message& message) {
                region_->seal(std::move(message.reply));
                region_->advance();
            },
            [this](close_message& message) {
                region_->close([this, reply = std::move(message.reply)](const auto& closed) {
                    reply(closed);
                    quit();
                });
                region_->advance();
            },
        };
    }

    void on_exit() override {
        self_.reset();
        region_.reset();
    }

private:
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
            last_in_parcel_ = std::make_shared<sequence>();
            outlet_.when_logged(
                as_message([this, last = last_in_parcel_] { region_->logged(*last); }));
        }
        *last_in_parcel_ = entry.sequence;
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

    void stored_size_changed(std::uint64_t bytes) override {
        outlet_.stored_size_changed(id_, bytes);
    }

    void warn(const std::string& warning) override {
        spdlog::warn("region {}: {}", raw(id_), warning);
    }

    void halt(const error& cause) override {
        outlet_.halt(cause);
    }

    region_outlet& outlet_;
    region_id id_;
    std::unique_ptr<region> region_;
    std::shared_ptr<caf::actor> self_; ///< Null once the actor has ended.
    std::uint64_t parcel_ = 0;
    std::shared_ptr<sequence> last_in_parcel_;
};

} // namespace

struct region_actor::address {
    caf::actor handle;
};

region_actor::region_actor(runtime& actors, region_outlet& outlet,
                           std::shared_ptr<region_store> store, callback<done> started)
    : address_(std::make_shared<address>(
          spawn_on<serving_actor>(actors, outlet.loop(), &outlet, std::move(store)))),
      loop_(&outlet.loop()) {
    tell(address_->handle, start_message{std::move(started)});
}

void region_actor::execute(batch_request request, callback<batch_reply> reply) const {
    tell(address_->handle, batch_message{std::move(request), std::move(reply)});
}

void region_actor::execute(scan_request request, callback<scan_page> reply) const {
    tell(address_->handle, scan_message{std::move(request), std::move(reply)});
}

void region_actor::execute(aggregate_request request, callback<aggregate_totals> reply) const {
    tell(address_->handle, aggregate_message{std::move(request), std::move(reply)});
}

void region_actor::reopen(epoch next, std::shared_ptr<const table_schema> schema,
                          callback<done> reply) const {
    tell(address_->handle, reopen_message{next, std::move(schema), std::move(reply)});
}

void region_actor::flush(callback<done> reply) const {
    tell(address_->handle, flush_message{std::move(reply)});
}

void region_actor::compact(bool major, std::optional<family_id> family,
                           callback<done> reply) const {
    tell(address_->handle, compact_message{major, family, std::move(reply)});
}

void region_actor::middle_key(callback<std::optional<std::string>> reply) const {
    tell(address_->handle, middle_key_message{std::move(reply)});
}

void region_actor::seal(callback<done> reply) const {
    tell(address_->handle, seal_message{std::move(reply)});
}

void region_actor::close(callback<done> reply) const {
    tell(address_->handle, close_message{std::move(reply)});
}

} // namespace troupe
