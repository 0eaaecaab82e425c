#include "actors/client/client.hpp"

#include "actors/client/engine/blocked_caller.hpp"
#include "actors/client/engine/spawn.hpp"
#include "actors/runtime/loop_actor.hpp"

namespace troupe {

namespace {

/// Set on each client's own thread, where waiting for an answer would never end.
thread_local bool on_client_thread = false;

void check_may_block() {
    if (on_client_thread) {
        throw error(error_code::invalid_argument,
                    "a callback made a blocking call to a client; use submit there");
    }
}

[[noreturn]] void throw_closed() {
    throw error(error_code::unavailable, "the client has been closed");
}

/// A future, and the callback that fulfils it.
template <class Value>
struct pending {
    std::function<void(Value)> fulfil() {
        const auto promise = std::make_shared<std::promise<Value>>();
        future = promise->get_future();
        return [promise](Value value) { promise->set_value(std::move(value)); };
    }

    Value wait() {
        try {
            return future.get();
        } catch (const std::future_error&) {
            throw_closed();
        }
    }

    std::future<Value> future;
};

std::vector<operation> only(operation request) {
    std::vector<operation> requests;
    requests.push_back(std::move(request));
    return requests;
}

void read_on(const client_actor& actor, const scan_stream_ptr& stream,
             const std::shared_ptr<std::function<bool(scan_step)>>& consume) {
    tell(actor, ask::read_scan{stream, [=](scan_step step) noexcept {
                                   const bool ended = step.last || !step.rows.ok();
                                   if (!(*consume)(std::move(step)) || ended) {
                                       tell(actor, ask::close_scan{stream});
                                   } else {
                                       read_on(actor, stream, consume);
                                   }
                               }});
}

} // namespace

struct scanner::state {
    state(client_actor owner, scan_stream_ptr opened)
        : actor(std::move(owner)), stream(std::move(opened)) {
        read_ahead();
    }

    ~state() {
        if (!ended) {
            tell(actor, ask::close_scan{stream});
        }
    }

    void read_ahead() {
        tell(actor, ask::read_scan{stream, ahead.fulfil()});
    }

    client_actor actor;
    scan_stream_ptr stream;
    pending<scan_step> ahead;
    row_list rows;
    row_list::iterator next;
    bool ended = false;
};

scanner::scanner(std::unique_ptr<state> opened) : state_(std::move(opened)) {}
scanner::scanner(scanner&&) noexcept = default;
scanner& scanner::operator=(scanner&&) noexcept = default;
scanner::~scanner() = default;

std::optional<row_view> scanner::next() {
    state& self = *state_;
    while (self.next == row_list::end()) {
        if (self.ended) {
            return std::nullopt;
        }
        check_may_block();
        if (!self.ahead.future.valid()) {
            self.read_ahead();
        }
        scan_step step = self.ahead.wait();
        self.rows = std::move(step.rows).value();
        self.next = self.rows.begin();
        self.ended = step.last;
        if (!self.ended) {
            self.read_ahead();
        }
    }
    const row_view row = *self.next;
    ++self.next;
    return row;
}

struct client::state {
    ~state() {
        end_actor(actor);
        run_and_wait(loops.loop(0), [] {});
        // The loop's timers refer to the actor, so the handle outlives them.
        loops.stop();
    }

    runtime loops{1, "troupe-client"};
    client_actor actor;
};

struct client_internals {
    static const client_actor& actor(const client& owner) {
        return owner.state_->actor;
    }
};

client_actor actor_of(const client& owner) {
    return client_internals::actor(owner);
}

client::client(const client_options& options) : client(options, engine::native_wire(options)) {}

client::client(const client_options& options, const engine::channel_maker& wire)
    : state_(std::make_unique<state>()) {
    state_->loops.loop(0).post([] { on_client_thread = true; });
    pending<result<done>> connected;
    state_->actor = engine::spawn_client(state_->loops, options, wire, connected.fulfil());
    connected.wait().value();
}

client::~client() = default;

table_client client::create_table(std::string_view name, const std::vector<std::string>& families,
                                  std::vector<std::string> split_keys) {
    admin::create_table request{.schema = {.name = table_name::parse(name)},
                                .split_keys = std::move(split_keys)};
    for (const std::string& family : families) {
        request.schema.families.push_back({.name = family});
    }
    administer(std::move(request));
    return table(name);
}

outcome client::execute(const table_name& table, operation request) {
    return std::move(execute(table, only(std::move(request))).front()).value();
}

batch_reply client::execute(const table_name& table, std::vector<operation> requests) {
    check_may_block();
    engine::blocked_caller caller;
    tell(state_->actor,
         ask::execute{table, std::move(requests), caller.callback(state_->loops.loop(0))});
    std::optional<batch_reply> results = caller.wait();
    if (!results) {
        throw_closed();
    }
    return std::move(*results);
}

std::future<outcome> client::submit(const table_name& table, operation request) {
    const auto promise = std::make_shared<std::promise<outcome>>();
    std::future<outcome> future = promise->get_future();
    submit(table, only(std::move(request)), [promise](batch_reply results) {
        if (result<outcome>& given = results.front(); given.ok()) {
            promise->set_value(std::move(given).value());
        } else {
            promise->set_exception(std::make_exception_ptr(given.error()));
        }
    });
    return future;
}

std::future<batch_reply> client::submit(const table_name& table, std::vector<operation> requests) {
    pending<batch_reply> results;
    tell(state_->actor, ask::execute{table, std::move(requests), results.fulfil()});
    return std::move(results.future);
}

void client::submit(const table_name& table, std::vector<operation> requests,
                    std::function<void(batch_reply)> reply) {
    tell(state_->actor, ask::execute{table, std::move(requests),
                                     [reply = std::move(reply)](batch_reply results) noexcept {
                                         reply(std::move(results));
                                     }});
}

scanner client::scan(const table_name& table, troupe::scan request) {
    return scanner(std::make_unique<scanner::state>(state_->actor,
                                                    make_scan_stream(table, std::move(request))));
}

void client::submit(const table_name& table, troupe::scan request,
                    std::function<bool(scan_step)> consume) {
    read_on(state_->actor, make_scan_stream(table, std::move(request)),
            std::make_shared<std::function<bool(scan_step)>>(std::move(consume)));
}

aggregate_totals client::aggregate(const table_name& table, troupe::aggregate request) {
    check_may_block();
    pending<result<aggregate_totals>> totals;
    tell(state_->actor, ask::aggregate{table, std::move(request), totals.fulfil()});
    return totals.wait().value();
}

void client::submit(const region_descriptor& region, std::shared_ptr<const region_task> task,
                    callback<task_reply> reply) {
    tell(state_->actor, ask::perform{region, std::move(task), std::move(reply)});
}

task_reply client::perform_any(const region_descriptor& region,
                               std::shared_ptr<const region_task> task) {
    check_may_block();
    pending<result<task_reply>> reply;
    submit(region, std::move(task), reply.fulfil());
    return reply.wait().value();
}

admin_reply client::administer_any(admin_request request) {
    check_may_block();
    pending<result<admin_reply>> reply;
    tell(state_->actor, ask::administer{std::move(request), reply.fulfil()});
    return reply.wait().value();
}

} // namespace troupe
