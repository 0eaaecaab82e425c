// What the coordinator asks of a node. Calls are made, and answered later, on the first loop.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "protocol/model/admin.hpp"

namespace troupe {

/// A new region, or a snapshot's, that refers to what `sources` have flushed within `range`.
struct derivation {
    region_id target{};
    key_range range;
    std::vector<region_id> sources;
};

class region_host {
public:
    virtual ~region_host() = default;

    /// Starts the region's actor on whatever the node stores for it, which may be nothing. If it
    /// is open already, it takes this schema and epoch, and serves again if it was sealed.
    virtual void open(region_descriptor region, std::shared_ptr<const table_schema> schema,
                      callback<done> reply) = 0;

    /// Answers when every write acknowledged before the call is in segments.
    virtual void flush(region_id region, callback<done> reply) = 0;

    /// Flushes while serving, then holds new requests and flushes the rest. On failure the region
    /// goes on serving. Follow it with `close` or `open`.
    virtual void seal(region_id region, callback<done> reply) = 0;

    /// Ends the region's actor; requests that it held are told to look again. Seal it first,
    /// unless it is to be discarded. Does nothing if it is not open.
    virtual void close(region_id region, callback<done> reply) = 0;

    virtual void compact(region_id region, bool major, std::optional<family_id> family,
                         callback<done> reply) = 0;

    /// Of the open region's flushed rows. Nothing if there are too few to divide.
    virtual void middle_key(region_id region, callback<std::optional<std::string>> reply) = 0;

    /// Atomic and durable. Copies no data. Sources may be open, sealed or closed.
    virtual void derive(std::vector<derivation> derivations, callback<done> reply) = 0;

    /// Forgets what is stored for closed regions that the catalog no longer names. At start-up
    /// the node does so by itself.
    virtual void discard(std::vector<region_id> regions, callback<done> reply) = 0;

    virtual void status(callback<node_status> reply) = 0;

    /// Makes the catalog that of every loop's `service`, and applies its compaction switch.
    virtual void publish(catalog_ptr catalog) = 0;

    /// Runs blocking work on another thread. `reply` gets the `error` that it throws, if any.
    virtual void run_blocking(std::function<void()> work, callback<done> reply) = 0;
};

} // namespace troupe
