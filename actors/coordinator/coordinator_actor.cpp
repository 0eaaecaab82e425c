#include "actors/coordinator/coordinator_actor.hpp"

#include <spdlog/spdlog.h>

#include "actors/coordinator/coordinator.hpp"
#include "actors/runtime/loop_actor.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe {
namespace {

constexpr std::chrono::minutes snapshot_cleanup_period{30};

struct start_message {
    TROUPE_LOCAL_MESSAGE;
    callback<done> reply;
};

struct admin_message {
    TROUPE_LOCAL_MESSAGE;
    admin_request request;
    callback<admin_reply> reply;
};

struct size_message {
    TROUPE_LOCAL_MESSAGE;
    region_id region{};
    std::uint64_t stored_bytes = 0;
};

struct cleanup_message {
    TROUPE_LOCAL_MESSAGE;
};

struct stop_message {
    TROUPE_LOCAL_MESSAGE;
    callback<done> reply;
};

class coordinating_actor final : public loop_actor<> {
public:
    coordinating_actor(caf::actor_config& config, std::shared_ptr<coordinator> core)
        : loop_actor(config), core_(std::move(core)) {}

    caf::behavior make_behavior() override {
        return {
            [this](start_message& message) {
                core_->start(std::move(message.reply));
                schedule_cleanup();
            },
            [this](admin_message& message) {
                core_->administer(std::move(message.request), std::move(message.reply));
            },
            [this](const size_message& message) {
                core_->report_size(message.region, message.stored_bytes);
            },
            [this](const cleanup_message&) {
                core_->drop_expired_snapshots();
                schedule_cleanup();
            },
            [this](stop_message& message) { core_->stop(std::move(message.reply)); },
        };
    }

    void on_exit() override {
        core_.reset();
    }

private:
    void schedule_cleanup() {
        loop().after(snapshot_cleanup_period,
                     [self = caf::actor_cast<caf::actor>(this)] { tell(self, cleanup_message{}); });
    }

    std::shared_ptr<coordinator> core_;
};

} // namespace

struct coordinator_actor::state {
    caf::actor handle;
};

coordinator_actor::coordinator_actor(runtime& actors, region_host& host, catalog_store& store,
                                     stored_catalog loaded, coordinator_settings settings)
    : state_(std::make_unique<state>()) {
    const auto warn = [](const std::string& warning) { spdlog::warn(warning); };
    state_->handle = spawn_on<coordinating_actor>(
        actors, actors.loop(0),
        std::make_shared<coordinator>(coordinator_surroundings{host, store, wall_clock, warn},
                                      std::move(loaded), std::move(settings)));
}

coordinator_actor::~coordinator_actor() = default;

void coordinator_actor::start(callback<done> reply) {
    tell(state_->handle, start_message{std::move(reply)});
}

void coordinator_actor::administer(admin_request request, callback<admin_reply> reply) {
    tell(state_->handle, admin_message{std::move(request), std::move(reply)});
}

void coordinator_actor::report_size(region_id region, std::uint64_t stored_bytes) {
    tell(state_->handle, size_message{region, stored_bytes});
}

void coordinator_actor::stop(callback<done> reply) {
    tell(state_->handle, stop_message{std::move(reply)});
}

} // namespace troupe
