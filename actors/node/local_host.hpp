// A member in a real process: it gives the state machines their loops, log, worker threads and
// network, and keeps the memstores within their budget.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "actors/cluster/member.hpp"
#include "actors/cluster/start_up.hpp"
#include "actors/node/log_writer.hpp"
#include "actors/node/router.hpp"
#include "actors/node/worker_pool.hpp"
#include "actors/peer/peer_network.hpp"
#include "actors/telemetry/node_probe.hpp"

namespace troupe {

/// Made, started and stopped off the loops; all else happens on the first.
class local_host final : private member_environment {
public:
    local_host(runtime& actors, const opened_node& opened, catalog_store& store,
               const node_settings& settings);

    /// After `stop`, and after the runtime has stopped.
    ~local_host() override;

    /// `reply` runs once its regions have opened. Throws `error` if the peer port is busy.
    void start(const opened_node& opened, callback<done> reply);

    /// Writes out the log and lets go of every actor.
    void stop();

    router& service_of(const event_loop& loop);

    /// From any thread.
    catalog_ptr newest_catalog() const {
        return board_.catalog();
    }

    telemetry::storage_reading read_storage();

    /// To be used on the first loop.
    member& membership() {
        return member_;
    }

private:
    class loop_share;

    stamp wall_clock() override;
    steady_time steady_clock() override;
    void post(task work) override;
    void after(std::chrono::milliseconds delay, task work) override;
    void run_blocking(task work, callback<done> reply) override;
    void set_nodes(const std::map<node_id, node_entry>& nodes) override;
    void send(node_id to, std::uint64_t catalog_version, peer::message message) override;
    void reconnect(node_id node) override;
    std::shared_ptr<region_port> run_region(std::shared_ptr<region_store> store) override;
    std::unique_ptr<coordinator_port>
    run_coordinator(std::unique_ptr<coordinator_port> core) override;
    void publish(route_table_ptr routes) override;
    bool log_is_stalled() override;
    void inform(const std::string& event) override;
    void warn(const std::string& warning) override;
    void halt(const error& cause) override;

    log_hooks hooks_for_log();
    void flush(region_id region);
    void flush_largest();
    void keep_house();
    worker_pool& pool_for(work_kind kind);

    runtime& actors_;
    event_loop& loop_;
    node_storage& storage_;
    const node_settings& settings_;

    route_board board_;
    member member_;
    std::vector<std::unique_ptr<loop_share>> shares_;
    std::atomic<bool> flush_is_due_ = false;
    std::atomic<bool> halted_ = false;

    worker_pool chores_; ///< The catalog's store, and edits of the manifest.
    worker_pool lookups_;
    worker_pool flushes_;
    worker_pool compactions_;
    worker_pool copies_;
    std::unique_ptr<log_writer> log_;
    std::unique_ptr<peer_network> network_; ///< Null on a single node.
};

} // namespace troupe
