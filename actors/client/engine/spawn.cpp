#include "actors/client/engine/spawn.hpp"

#include <caf/typed_event_based_actor.hpp>
#include <caf/typed_response_promise.hpp>

#include "actors/client/engine/jobs.hpp"
#include "actors/client/engine/scan_stream.hpp"
#include "actors/client/engine/socket_channel.hpp"
#include "actors/client/engine/table_queue.hpp"
#include "actors/runtime/loop_actor.hpp"

namespace troupe::engine {

namespace {

/// Longer timeouts would overflow the clock, and mean the same.
constexpr std::chrono::milliseconds max_timeout = std::chrono::years(10);

class client_implementation : public loop_actor<client_actor::base> {
public:
    client_implementation(caf::actor_config& config, const client_options& options,
                          channel_maker wire, callback<done> connected)
        : loop_actor(config), wire_(std::move(wire)),
          timeout_(std::min(options.timeout, max_timeout)), connected_(std::move(connected)) {}

    const char* name() const override {
        return "client";
    }

    behavior_type make_behavior() override {
        node_ = wire_.open(loop(), std::move(connected_));
        shared_.emplace(loop(), *node_, timeout_);
        return {
            [this](ask::execute& message) {
                auto promise = route_answer<answer::executed>(message.then);
                execute(message);
                return promise;
            },
            [this](ask::read_scan& message) {
                auto promise = route_answer<answer::scanned>(message.then);
                message.stream->read(*shared_, std::move(message.then));
                return promise;
            },
            [this](ask::close_scan& message) { message.stream->close(*shared_); },
            [this](ask::aggregate& message) {
                auto promise = route_answer<answer::aggregated>(message.then);
                run_aggregate(*shared_, std::move(message.table), std::move(message.request),
                              std::move(message.then));
                return promise;
            },
            [this](ask::perform& message) {
                auto promise = route_answer<answer::performed>(message.then);
                run_task(*shared_, message.region, std::move(message.task),
                         std::move(message.then));
                return promise;
            },
            [this](ask::administer& message) {
                auto promise = route_answer<answer::administered>(message.then);
                run_admin(*shared_, std::move(message.request), std::move(message.then));
                return promise;
            },
        };
    }

    void on_exit() override {
        if (shared_) {
            shared_->close();
        }
    }

private:
    /// Unless the sender has set `then`, sets it to answer the sender.
    template <class Answer, class Value>
    caf::typed_response_promise<Answer> route_answer(std::function<void(Value)>& then) {
        if (then) {
            return {};
        }
        auto promise = make_response_promise<Answer>();
        then = [promise](Value value) mutable { promise.deliver(Answer{std::move(value)}); };
        return promise;
    }

    void execute(ask::execute& message) {
        if (message.operations.empty()) {
            message.then({});
            return;
        }
        queues_.try_emplace(message.table, *shared_, nonces_, message.table)
            .first->second.execute(std::move(message.operations), std::move(message.then));
    }

    channel_maker wire_;
    std::chrono::milliseconds timeout_;
    std::unique_ptr<channel> node_; ///< Made on the loop, as `shared_` is.
    std::optional<engine::context> shared_;
    nonce_counter nonces_;
    std::map<table_name, table_queue> queues_;
    callback<done> connected_;
};

} // namespace

channel_maker native_wire(const client_options& options) {
    seed_addresses(options.address); // A malformed one is refused here, and not on the loop.
    return {[options, security = link_security(options.login)](event_loop& loop,
                                                               callback<done> opened) {
        auto made = std::make_unique<socket_channel>(loop, options, security);
        made->open(std::move(opened));
        return made;
    }};
}

client_actor spawn_client(runtime& loops, const client_options& options, const channel_maker& wire,
                          callback<done> connected) {
    if (options.timeout.count() <= 0 || options.patience.count() <= 0) {
        throw error(error_code::invalid_argument,
                    "a client's timeout and patience must be above zero");
    }
    return spawn_on<client_implementation>(loops, loops.loop(0), options, wire,
                                           std::move(connected));
}

} // namespace troupe::engine

troupe::scan_stream_ptr troupe::make_scan_stream(table_name table, scan request) {
    return std::make_shared<scan_stream>(std::move(table), std::move(request));
}
