#include "tests/client/pretend_cluster.hpp"

#include <array>
#include <future>
#include <mutex>
#include <optional>

#include <fmt/core.h>

#include "actors/gateway/native/gateway.hpp"
#include "actors/node/node.hpp"
#include "protocol/native/codec.hpp"
#include "tests/support/memory_file_system.hpp"

namespace troupe::testing {

namespace {

/// What the members pretend, under its mutex.
struct pretence {
    table_entry_ptr dressed(const table_entry& real) const {
        auto table = std::make_shared<table_entry>(real);
        for (region_descriptor& region : table->regions) {
            region.epoch = epoch{raw(region.epoch) + promotions};
            for (std::size_t step = 0; step < pretend_cluster::size; ++step) {
                region.replicas.push_back(
                    {pretend_cluster::id((leader + step) % pretend_cluster::size)});
            }
        }
        return table;
    }

    catalog_ptr dressed(const catalog& real) const {
        auto contents = std::make_shared<catalog>(real);
        for (auto& [name, table] : contents->tables) {
            table = dressed(*table);
        }
        for (std::size_t member = 0; member < ports.size(); ++member) {
            contents->nodes[pretend_cluster::id(member)] = {
                .host = "127.0.0.1",
                .port_offset = static_cast<std::uint16_t>(ports[member] - native::default_port),
                .started = static_cast<stamp>(100 + member)};
        }
        return contents;
    }

    admin_reply dressed(admin_reply reply) const {
        if (auto* table = std::get_if<table_entry_ptr>(&reply)) {
            *table = dressed(**table);
        } else if (auto* status = std::get_if<cluster_status>(&reply)) {
            status->catalog = dressed(*status->catalog);
            status->nodes.resize(pretend_cluster::size, node_status(status->nodes.front()));
            for (std::size_t member = 0; member < pretend_cluster::size; ++member) {
                node_status& node = status->nodes[member];
                node = killed[member] ? node_status{.reachable = false} : node;
                node.id = pretend_cluster::id(member);
            }
        }
        return reply;
    }

    std::mutex mutex;
    std::array<std::uint16_t, pretend_cluster::size> ports{};
    std::array<bool, pretend_cluster::size> killed{};
    std::optional<std::size_t> cut_off;
    std::size_t leader = 0;
    std::uint64_t promotions = 0;
    std::optional<std::vector<task>> held_lookups;
    std::vector<arrival> arrivals;
};

bool has_nonce(const batch_request& request) {
    const auto* change = std::get_if<write>(&request.operations.front());
    return change != nullptr && change->nonce.value != 0;
}

} // namespace

class pretend_cluster::face_service final : public service {
public:
    face_service(node& real, pretence& shown, std::size_t member, event_loop& loop)
        : real_loop_(real.loops().loop(0)), real_(real.service_of(real_loop_)), shown_(shown),
          member_(member), loop_(loop) {}

    void execute(batch_request request, callback<batch_reply> reply) override {
        const bool nonce = has_nonce(request);
        pass(std::move(request), std::move(reply), nonce);
    }

    void execute(scan_request request, callback<scan_page> reply) override {
        pass(std::move(request), std::move(reply), false);
    }

    void execute(aggregate_request request, callback<aggregate_totals> reply) override {
        pass(std::move(request), std::move(reply), false);
    }

    void execute(task_request request, callback<task_reply> reply) override {
        pass(std::move(request), std::move(reply), false);
    }

    void administer(admin_request request, principal_ptr principal,
                    callback<admin_reply> reply) override {
        const auto dress = [this, reply = here(std::move(reply))](result<admin_reply> answer) {
            const std::scoped_lock lock(shown_.mutex);
            reply(attempt([&] { return shown_.dressed(answer.value()); }));
        };
        const task ask = [=, this] {
            real_loop_.post([=, this] { real_.administer(request, principal, dress); });
        };
        const std::scoped_lock lock(shown_.mutex);
        const bool locates = std::holds_alternative<admin::locate_table>(request);
        if (locates && shown_.cut_off == member_) {
            real_loop_.post([dress] { dress(error(error_code::unavailable, "it is cut off")); });
        } else if (locates && shown_.held_lookups) {
            shown_.held_lookups->push_back(ask);
        } else {
            ask();
        }
    }

    catalog_ptr catalog() const override {
        std::promise<catalog_ptr> real;
        real_loop_.post([&] { real.set_value(real_.catalog()); });
        const catalog_ptr plain = real.get_future().get();
        const std::scoped_lock lock(shown_.mutex);
        return shown_.dressed(*plain);
    }

    const request_limits& limits() const override {
        return real_.limits();
    }

    node_id self() const override {
        return id(member_);
    }

private:
    template <class Reply>
    callback<Reply> here(callback<Reply> reply) {
        // The callback is moved along, so that what it holds is released on its own loop.
        const auto held = std::make_shared<callback<Reply>>(std::move(reply));
        return [this, held](const result<Reply>& answer) {
            loop_.post([reply = std::move(*held), answer] { reply(answer); });
        };
    }

    template <class Request, class Reply>
    void pass(Request request, callback<Reply> reply, bool nonce) {
        const std::scoped_lock lock(shown_.mutex);
        if (request.reach == reach::local_primary && shown_.leader != member_) {
            here(std::move(reply))(error(error_code::region_not_serving, "another leads it"));
            return;
        }
        shown_.arrivals.push_back({member_, request.reach, nonce});
        real_loop_.post([this, request = std::move(request), reply = here(std::move(reply))] {
            real_.execute(request, reply);
        });
    }

    event_loop& real_loop_;
    service& real_;
    pretence& shown_;
    std::size_t member_;
    event_loop& loop_;
};

struct pretend_cluster::state {
    struct member {
        std::optional<face_service> face;
        runtime loops{1};
        std::unique_ptr<listener> gateway;
        std::uint16_t port = 0;
        std::promise<void> thawed;
    };

    pretence shown;
    std::array<member, size> members;
    memory_file_system files;
    node real{files, {.memory = 256 << 20, .log_file_size = 1 << 20}};
};

pretend_cluster::pretend_cluster() : state_(std::make_unique<state>()) {
    for (std::size_t index = 0; index < size; ++index) {
        state::member& each = state_->members[index];
        each.face.emplace(state_->real, state_->shown, index, each.loops.loop(0));
        each.gateway =
            serve_native(each.loops, {}, [&each](event_loop&) -> service& { return *each.face; });
        each.port = each.gateway->port();
        misdirect(index, each.port);
    }
}

pretend_cluster::~pretend_cluster() {
    hold_lookups(false);
    for (std::size_t member = 0; member < size; ++member) {
        thaw(member);
        kill(member);
    }
}

std::string pretend_cluster::address(std::size_t member) const {
    return fmt::format("127.0.0.1:{}", state_->members[member].port);
}

runtime& pretend_cluster::loops(std::size_t member) const {
    return state_->members[member].loops;
}

service& pretend_cluster::face(std::size_t member) const {
    return *state_->members[member].face;
}

void pretend_cluster::promote(std::size_t member) {
    const std::scoped_lock lock(state_->shown.mutex);
    state_->shown.leader = member;
    ++state_->shown.promotions;
}

void pretend_cluster::misdirect(std::size_t member, std::uint16_t port) {
    const std::scoped_lock lock(state_->shown.mutex);
    state_->shown.ports[member] = port;
}

void pretend_cluster::freeze(std::size_t member) {
    const auto frozen = std::make_shared<std::promise<void>>();
    loops(member).loop(0).post(
        [frozen, thawed = state_->members[member].thawed.get_future().share()] {
            frozen->set_value();
            thawed.wait();
        });
    frozen->get_future().wait();
}

void pretend_cluster::thaw(std::size_t member) {
    std::exchange(state_->members[member].thawed, {}).set_value();
}

void pretend_cluster::kill(std::size_t member) {
    state_->members[member].gateway.reset();
    const std::scoped_lock lock(state_->shown.mutex);
    state_->shown.killed[member] = true;
}

void pretend_cluster::hold_lookups(bool held) {
    const std::scoped_lock lock(state_->shown.mutex);
    auto& waiting = state_->shown.held_lookups;
    for (const task& ask : std::exchange(waiting, {}).value_or(std::vector<task>())) {
        ask();
    }
    if (held) {
        waiting.emplace();
    }
}

void pretend_cluster::cut_off(std::size_t member) {
    const std::scoped_lock lock(state_->shown.mutex);
    state_->shown.cut_off = member;
}

std::vector<arrival> pretend_cluster::take_arrivals() {
    const std::scoped_lock lock(state_->shown.mutex);
    return std::exchange(state_->shown.arrivals, {});
}

} // namespace troupe::testing
