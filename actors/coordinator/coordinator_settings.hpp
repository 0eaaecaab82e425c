// What an operator can set about the coordinator.
#pragma once

#include <cstdint>

namespace troupe {

struct coordinator_settings {
    /// A region splits once it stores more, unless its table sets MAX_FILESIZE.
    std::uint64_t max_region_size = std::uint64_t{256} << 20;
};

} // namespace troupe
