// What the node tells the coordinator when it makes one.
#pragma once

#include <cstdint>
#include <functional>

#include "protocol/model/error.hpp"

namespace troupe {

struct coordinator_settings {
    /// A region splits once it stores more, unless its table sets MAX_FILESIZE.
    std::uint64_t max_region_size;

    /// Called if a single node's catalog could not be written and it is unknown which version is
    /// stored. The coordinator then changes nothing more, and the node should stop: a restart
    /// settles it.
    std::function<void(const error&)> on_halt = [](const error&) {};
};

} // namespace troupe
