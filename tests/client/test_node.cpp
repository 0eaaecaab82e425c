#include "tests/client/test_node.hpp"

#include <fmt/core.h>

#include "actors/gateway/native/gateway.hpp"
#include "actors/node/node.hpp"
#include "tests/support/forwarding_service.hpp"
#include "tests/support/memory_file_system.hpp"

namespace troupe::testing {

namespace {

class meddling_service final : public forwarding_service {
public:
    using forwarding_service::execute;

    meddling_service(service& real, event_loop& loop, const meddling& rules)
        : forwarding_service(real), loop_(loop), rules_(rules) {}

    void execute(batch_request request, callback<batch_reply> reply) override {
        if (passes(rules_.on_batch(request), reply)) {
            real_.execute(std::move(request), std::move(reply));
        }
    }

    void execute(scan_request request, callback<scan_page> reply) override {
        if (passes(rules_.on_scan(request), reply)) {
            real_.execute(std::move(request), std::move(reply));
        }
    }

    void execute(aggregate_request request, callback<aggregate_totals> reply) override {
        if (passes(rules_.on_aggregate(request), reply)) {
            real_.execute(std::move(request), std::move(reply));
        }
    }

    void administer(admin_request request, principal_ptr principal,
                    callback<admin_reply> reply) override {
        if (passes(rules_.on_admin(request), reply)) {
            real_.administer(std::move(request), std::move(principal), std::move(reply));
        }
    }

private:
    template <class Reply>
    bool passes(fault chosen, callback<Reply>& reply) {
        if (chosen.what == fault::kind::refuse) {
            loop_.post([reply, chosen] { reply(error(chosen.code, "refused by the test")); });
        } else if (chosen.what == fault::kind::lose_reply) {
            reply = [reply](const result<Reply>& /*lost*/) {
                reply(error(error_code::connection_lost, "lost by the test"));
            };
        }
        return chosen.what == fault::kind::none || chosen.what == fault::kind::lose_reply;
    }

    event_loop& loop_;
    const meddling& rules_;
};

} // namespace

struct test_node::state {
    node_settings settings;
    meddling rules;
    std::uint16_t port = 0;
    std::unique_ptr<memory_file_system> files = std::make_unique<memory_file_system>();
    std::optional<node> running;
    std::optional<meddling_service> face;
    std::unique_ptr<listener> gateway;
};

test_node::test_node(node_settings settings) : state_(std::make_unique<state>()) {
    state_->settings = std::move(settings);
    start();
}

test_node::~test_node() = default;

std::uint16_t test_node::port() const {
    return state_->port;
}

std::string test_node::address() const {
    return fmt::format("127.0.0.1:{}", port());
}

void test_node::meddle(meddling rules) {
    run_and_wait(state_->running->loops().loop(0), [&] { state_->rules = std::move(rules); });
}

void test_node::cut_power() {
    state_->gateway.reset();
    auto left = state_->files->after_power_cut(memory_file_system::drop_unsynced);
    state_->running.reset();
    state_->files = std::move(left);
}

void test_node::start() {
    node& started = state_->running.emplace(*state_->files, state_->settings);
    event_loop& loop = started.loops().loop(0);
    state_->face.emplace(started.service_of(loop), loop, state_->rules);
    state_->gateway = serve_native(started.loops(), {.port = state_->port},
                                   [this](event_loop&) -> service& { return *state_->face; });
    state_->port = state_->gateway->port();
}

std::string row_key(int number) {
    return fmt::format("row{:06}", number);
}

void fill(client& grid, const table_name& table, int rows, int columns) {
    std::vector<operation> puts;
    for (int row = 0; row < rows; ++row) {
        write put = make_put(row_key(row), {});
        for (int column = 0; column < columns; ++column) {
            put.mutations.front().cells.add({"f", fmt::format("c{}", column), std::to_string(row)});
        }
        puts.emplace_back(std::move(put));
    }
    for (const result<outcome>& each : grid.execute(table, std::move(puts))) {
        each.value();
    }
}

} // namespace troupe::testing
