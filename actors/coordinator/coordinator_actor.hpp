// The coordinator as the node sees it: an actor that owns the catalog and serves admin requests.
#pragma once

#include <cstdint>
#include <memory>

#include "actors/coordinator/catalog_store.hpp"
#include "actors/coordinator/coordinator_settings.hpp"
#include "actors/coordinator/region_host.hpp"
#include "protocol/model/admin.hpp"

namespace troupe {

class runtime;

/// Every method may be called from any thread. Callbacks run on the first loop.
class coordinator_actor {
public:
    /// Spawns the actor on the first loop. `loaded` is what `store.load()` gave. The host and the
    /// store must last until the loops have stopped.
    coordinator_actor(runtime& actors, region_host& host, catalog_store& store,
                      stored_catalog loaded, coordinator_settings settings);
    ~coordinator_actor();

    /// Publishes the catalog and opens every region that should serve. Requests sent earlier wait.
    void start(callback<done> reply);

    void administer(admin_request request, callback<admin_reply> reply);

    /// Send after each flush and compaction. The coordinator decides whether to split the region.
    void report_size(region_id region, std::uint64_t stored_bytes);

    /// Refuses new changes, lets those under way finish, and then calls back. Regions stay open.
    void stop(callback<done> reply);

private:
    struct state;
    std::unique_ptr<state> state_;
};

} // namespace troupe
