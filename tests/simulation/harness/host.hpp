// A node's process: a real `member` over real storage, with events in the place of `local_host`'s
// threads and sockets. Destroying it is as killing the process.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "actors/cluster/member.hpp"
#include "actors/cluster/start_up.hpp"
#include "tests/simulation/harness/log_thread.hpp"

namespace troupe::simulation {

class hosted_copy;

class host final : public member_environment, public listener {
public:
    host(machine& place, opened_node opened);
    ~host() override;

    /// As `router` does.
    template <class Request, class Reply>
    void execute(Request request, callback<Reply> reply) {
        const route* way = routes_ ? routes_->find(request.region, request.reach) : nullptr;
        if (way == nullptr) {
            reply(region_not_open(request.region));
        } else if (routes_->must_forward(*way, request.reach)) {
            member_.forward(way->primary, std::move(request), std::move(reply));
        } else {
            way->local->execute(std::move(request), std::move(reply));
        }
    }

    /// `then` runs as an event that is not this process's.
    void leave(task then);

    void tear_log() {
        log_.tear();
    }

    member& membership() {
        return member_;
    }

    node_storage& storage() {
        return *opened_.storage;
    }

    log_thread& log() {
        return log_;
    }

    /// Null until it has started.
    const route_table_ptr& routes() const {
        return routes_;
    }

    node_id id() const override {
        return opened_.storage->resources.self;
    }

    void receive(peer::packet packet) override;
    void link_broke(std::size_t other) override;

    stamp wall_clock() override;
    steady_time steady_clock() override;
    void post(task work) override;
    void after(std::chrono::milliseconds delay, task work) override;
    void run_blocking(task work, callback<done> reply) override;
    void set_nodes(const std::map<node_id, node_entry>& nodes) override;
    void send(node_id to, std::uint64_t catalog_version, peer::message message) override;
    void reconnect(node_id node) override;
    std::shared_ptr<region_port> run_region(std::shared_ptr<region_store> data) override;
    std::unique_ptr<coordinator_port>
    run_coordinator(std::unique_ptr<coordinator_port> core) override;
    void publish(route_table_ptr routes) override;
    bool log_is_stalled() override;
    void inform(const std::string& event) override;
    void warn(const std::string& warning) override;
    void halt(const error& cause) override;

private:
    void flush(region_id region);
    void keep_house();

    machine& machine_;
    timeline& time_;
    opened_node opened_;
    log_thread log_;
    std::map<node_id, node_entry> nodes_;
    std::vector<std::weak_ptr<hosted_copy>> copies_;
    route_table_ptr routes_;
    member member_;
};

} // namespace troupe::simulation
