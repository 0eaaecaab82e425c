#include "actors/node/node.hpp"

#include <condition_variable>
#include <mutex>
#include <random>
#include <thread>

#include <spdlog/spdlog.h>

#include "actors/node/local_probe.hpp"
#include "actors/peer/zookeeper_store.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe {

namespace {

/// A cluster's store is waited for, since all may be starting at once.
opened_node open_node(file_system& files, catalog_store& store, const node_settings& settings) {
    std::random_device device;
    for (bool has_warned = false;; std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
        const start_up given{files,
                             store,
                             settings,
                             wall_clock(),
                             [&] { return std::uniform_int_distribution<std::uint64_t>()(device); },
                             [](const std::string& warning) { spdlog::warn("{}", warning); }};
        try {
            return settings.cluster ? join_cluster(given) : open_single_node(given);
        } catch (const error& failure) {
            const bool may_pass = failure.remedy() == remedy::outcome_unknown ||
                                  failure.code() == error_code::unavailable ||
                                  failure.code() == error_code::busy;
            if (!settings.cluster || !may_pass || settings.cluster->gives_up()) {
                throw;
            }
            if (failure.code() != error_code::busy && !std::exchange(has_warned, true)) {
                spdlog::warn("waiting to join the cluster: {}", failure.what());
            }
        }
    }
}

} // namespace

struct node::parts {
    parts(file_system& files, node_settings chosen)
        : settings(watching_for_halt(std::move(chosen))),
          store(settings.cluster
                    ? make_zookeeper_store(settings.cluster->zookeeper, settings.cluster->name,
                                           settings.cluster->zookeeper_access)
                    : make_catalog_file(files)),
          opened(open_node(files, *store, settings)), actors(settings.loops),
          host(actors, opened, *store, settings) {}

    parts(const parts&) = delete;
    parts& operator=(const parts&) = delete;

    ~parts() {
        ask_member(&member::stop_coordinating);
        host.stop();
        actors.stop();
    }

    void ask_member(void (member::*request)(callback<done>)) {
        await([&](callback<done> reply) {
            actors.loop(0).post(std::bind_front(request, &host.membership(), std::move(reply)));
        });
    }

    node_settings watching_for_halt(node_settings chosen) {
        chosen.on_halt = [this, notify = std::move(chosen.on_halt)](const error& cause) {
            {
                const std::lock_guard guard(mutex);
                halt = halt.value_or(cause);
                changed.notify_all();
            }
            notify(cause);
        };
        return chosen;
    }

    /// Work that waits for a halted or full disk would never answer.
    result<done> await(const std::function<void(callback<done>)>& begin) {
        const auto answer = std::make_shared<std::optional<result<done>>>();
        begin([this, answer](result<done> outcome) {
            const std::lock_guard guard(mutex);
            *answer = std::move(outcome);
            changed.notify_all();
        });
        std::unique_lock lock(mutex);
        while (!*answer && !halt) {
            if (opened.storage->resources.log_is_full) {
                return error(error_code::disk_full, "the disk is full");
            }
            changed.wait_for(lock, std::chrono::milliseconds(100));
        }
        return *answer ? **answer : *halt;
    }

    std::mutex mutex;
    std::condition_variable changed;
    std::optional<error> halt;

    node_settings settings;
    std::unique_ptr<catalog_store> store;
    opened_node opened;
    runtime actors;
    local_host host;
    local_probe probe{actors, host};
};

node::node(file_system& files, node_settings settings)
    : parts_(std::make_unique<parts>(files, std::move(settings))) {
    parts_
        ->await(
            [this](callback<done> reply) { parts_->host.start(parts_->opened, std::move(reply)); })
        .value();
    parts_->opened.catalog.reset();
}

node::~node() = default;

void node::leave() {
    if (parts_->settings.cluster) {
        parts_->ask_member(&member::leave);
    }
}

telemetry::node_probe& node::probe() {
    return parts_->probe;
}

bool node::switch_compactions(bool on) {
    return parts_->opened.storage->resources.compaction_enabled.exchange(on);
}

catalog_ptr node::catalog() const {
    return parts_->host.newest_catalog();
}

runtime& node::loops() {
    return parts_->actors;
}

service& node::service_of(const event_loop& loop) {
    return parts_->host.service_of(loop);
}

} // namespace troupe
