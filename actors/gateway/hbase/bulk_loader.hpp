// Reads the HFiles that clients name, on threads of its own, and sends their cells to a region.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "actors/client/load_sender.hpp"
#include "actors/node/worker_pool.hpp"
#include "persistence/archive/input_places.hpp"

namespace troupe::hbase {

struct family_file {
    std::string family;
    std::string path;
};

struct bulk_load {
    /// A load with the name of one that is under way shares its outcome. So a client that stops
    /// waiting and calls again does not start a long one anew.
    std::string name;
    std::vector<family_file> files;
    key_range range;           ///< Of the region.
    load_sender::channel send; ///< Called on another thread.
};

/// Thread-safe.
class bulk_loader {
public:
    /// Throws `error` for a malformed place.
    explicit bulk_loader(const std::vector<std::string>& places);

    /// Loads all the files or none. `reply` runs on `loop`, with false if one has rows outside the
    /// region. Throws `error` (busy) if too many loads are waiting.
    void start(bulk_load asked, event_loop& loop, callback<bool> reply);

    /// Gives up the loads, and waits for their threads. Call it off the loops, while they run.
    void stop();

private:
    struct waiter {
        event_loop* loop = nullptr;
        callback<bool> reply;
    };

    void answer(const std::string& name, const result<bool>& outcome);

    input_places places_;
    std::stop_source stop_;
    std::mutex mutex_;
    std::map<std::string, std::vector<waiter>> waiting_; ///< By the name of their load.
    std::unique_ptr<worker_pool> workers_;               ///< Null once it has stopped.
};

} // namespace troupe::hbase
