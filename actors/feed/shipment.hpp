// One region's changes on their way to one peer.
#pragma once

#include <chrono>
#include <deque>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "actors/feed/change_sink.hpp"
#include "protocol/model/catalog.hpp"
#include "protocol/model/region_task.hpp"

namespace troupe::feed {

using clock = std::chrono::steady_clock;

struct shipment {
    std::shared_ptr<const table_schema> schema;
    region_descriptor region;

    /// The region's answer to the latest mark. The first says where to start.
    std::future<result<std::vector<feed_place>>> marking{};
    bool is_reading = false;
    clock::time_point next_mark{};
    feed_position delivered{};
    std::vector<feed_place> marked{};
    bool must_announce = false; ///< That its rows' history began after the peer was added.

    std::optional<change_page> page{}; ///< Read, and not yet delivered.
    std::optional<stamp> behind_since{};
    clock::time_point retry_at{};
    std::string trouble{};
};

/// Makes parcels of pages, with only the families that the peer takes. It owns what it rewrites.
class packer {
public:
    explicit packer(const feed_peer& peer) : peer_(peer) {}

    parcel pack(const shipment& source);

private:
    const feed_peer& peer_;
    std::deque<cell_list> narrowed_;
};

} // namespace troupe::feed
