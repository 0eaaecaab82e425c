// The regions of this node: it opens and closes them for the coordinator, gives them the log and
// the worker threads, and keeps their memstores within the budget.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "actors/coordinator/region_host.hpp"
#include "actors/node/log_writer.hpp"
#include "actors/node/node_storage.hpp"
#include "actors/node/router.hpp"
#include "actors/node/worker_pool.hpp"
#include "actors/runtime/runtime.hpp"

namespace troupe {

/// Made and stopped off the loops; all else happens on the first.
class local_host final : public region_host {
public:
    local_host(runtime& actors, node_storage& storage, const node_settings& settings);

    /// After `stop`, and after the runtime has stopped.
    ~local_host() override;

    /// Before the coordinator starts.
    void attach(coordinator_actor& coordinator);

    /// Writes out the log and lets go of every actor.
    void stop();

    service& service_of(const event_loop& loop);

    void open(region_descriptor region, std::shared_ptr<const table_schema> schema,
              callback<done> reply) override;
    void flush(region_id region, callback<done> reply) override;
    void seal(region_id region, callback<done> reply) override;
    void close(region_id region, callback<done> reply) override;
    void compact(region_id region, bool major, std::optional<family_id> family,
                 callback<done> reply) override;
    void middle_key(region_id region, callback<std::optional<std::string>> reply) override;
    void derive(std::vector<derivation> derivations, callback<done> reply) override;
    void discard(std::vector<region_id> regions, callback<done> reply) override;
    void status(callback<node_status> reply) override;
    void publish(catalog_ptr catalog) override;
    void run_blocking(std::function<void()> work, callback<done> reply) override;

private:
    class loop_share;

    struct open_region {
        region_actor actor;
        std::shared_ptr<const region_gauges> gauges;
    };

    /// Calls `send` with the region's actor and a callback that answers on the first loop.
    template <class Value, class Send>
    void ask(region_id region, callback<Value> reply, Send send);

    void change_routes(const std::function<void(router&)>& change, task then);
    void edit_manifest(task edit, callback<done> reply);
    void flush_largest();
    void keep_house();
    void halt(const error& cause);
    worker_pool& pool_for(work_kind kind);

    runtime& actors_;
    event_loop& loop_;
    node_storage& storage_;
    const node_settings& settings_;
    const stamp started_;

    catalog_board board_;
    std::vector<std::unique_ptr<loop_share>> shares_;
    std::map<region_id, open_region> regions_;
    std::atomic<bool> flush_is_due_ = false;
    std::atomic<bool> halted_ = false;

    worker_pool lookups_;
    worker_pool flushes_;
    worker_pool compactions_;
    std::unique_ptr<log_writer> log_;
};

} // namespace troupe
