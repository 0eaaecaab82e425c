#include "actors/node/node.hpp"

#include <condition_variable>
#include <mutex>

#include "actors/coordinator/coordinator_actor.hpp"
#include "actors/node/local_host.hpp"

namespace troupe {

struct node::parts {
    parts(file_system& files, node_settings chosen)
        : settings(watching_for_halt(std::move(chosen))), storage(files, settings),
          actors(settings.loops), host(actors, storage, settings),
          coordinator(std::make_unique<coordinator_actor>(
              actors, host, *storage.catalog_file, storage.loaded_catalog,
              coordinator_settings{settings.max_region_size, settings.on_halt})) {
        host.attach(*coordinator);
    }

    parts(const parts&) = delete;
    parts& operator=(const parts&) = delete;

    ~parts() {
        await([this](callback<done> reply) { coordinator->stop(std::move(reply)); });
        host.stop();
        coordinator.reset();
        actors.stop();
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
            if (storage.resources.log_is_full) {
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
    node_storage storage;
    runtime actors;
    local_host host;
    std::unique_ptr<coordinator_actor> coordinator;
};

node::node(file_system& files, node_settings settings)
    : parts_(std::make_unique<parts>(files, std::move(settings))) {
    parts_->await([this](callback<done> reply) { parts_->coordinator->start(std::move(reply)); })
        .value();
}

node::~node() = default;

runtime& node::loops() {
    return parts_->actors;
}

service& node::service_of(const event_loop& loop) {
    return parts_->host.service_of(loop);
}

} // namespace troupe
