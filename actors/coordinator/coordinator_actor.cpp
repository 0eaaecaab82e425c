#include "actors/coordinator/coordinator_actor.hpp"

#include "actors/runtime/loop_actor.hpp"

namespace troupe {
namespace {

struct admin_message {
    TROUPE_LOCAL_MESSAGE;
    admin_request request;
    callback<admin_reply> reply;
};

struct report_message {
    TROUPE_LOCAL_MESSAGE;
    node_id from{};
    node_report report;
};

struct catalog_message {
    TROUPE_LOCAL_MESSAGE;
    catalog_ptr catalog;
};

struct review_message {
    TROUPE_LOCAL_MESSAGE;
};

struct stop_message {
    TROUPE_LOCAL_MESSAGE;
    callback<done> reply;
};

class coordinating_actor final : public loop_actor<> {
public:
    coordinating_actor(caf::actor_config& config, std::shared_ptr<coordinator_port> core)
        : loop_actor(config), core_(std::move(core)) {}

    caf::behavior make_behavior() override {
        return {
            [this](admin_message& message) {
                core_->administer(std::move(message.request), std::move(message.reply));
            },
            [this](report_message& message) {
                core_->report(message.from, std::move(message.report));
            },
            [this](catalog_message& message) { core_->learn(std::move(message.catalog)); },
            [this](const review_message&) { core_->review(); },
            [this](stop_message& message) { core_->stop(std::move(message.reply)); },
        };
    }

    void on_exit() override {
        core_.reset();
    }

private:
    std::shared_ptr<coordinator_port> core_;
};

class coordinator_handle final : public coordinator_port {
public:
    explicit coordinator_handle(caf::actor actor) : actor_(std::move(actor)) {}
    coordinator_handle(const coordinator_handle&) = delete;
    coordinator_handle& operator=(const coordinator_handle&) = delete;

    ~coordinator_handle() override {
        end_actor(actor_);
    }

    void administer(admin_request request, callback<admin_reply> reply) override {
        tell(actor_, admin_message{std::move(request), std::move(reply)});
    }

    void report(node_id from, node_report report) override {
        tell(actor_, report_message{from, std::move(report)});
    }

    void learn(catalog_ptr catalog) override {
        tell(actor_, catalog_message{std::move(catalog)});
    }

    void review() override {
        tell(actor_, review_message{});
    }

    void stop(callback<done> reply) override {
        tell(actor_, stop_message{std::move(reply)});
    }

private:
    caf::actor actor_;
};

} // namespace

std::unique_ptr<coordinator_port> spawn_coordinator(runtime& actors,
                                                    std::unique_ptr<coordinator_port> core) {
    return std::make_unique<coordinator_handle>(spawn_on<coordinating_actor>(
        actors, actors.loop(0), std::shared_ptr<coordinator_port>(std::move(core))));
}

} // namespace troupe
