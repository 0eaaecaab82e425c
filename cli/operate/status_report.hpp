// What `troupe status` prints.
#pragma once

#include <string>

#include "protocol/model/admin.hpp"

namespace troupe {

struct status_report {
    std::string text;
    /// Every node is up, and every region that should serve does, with all its copies in sync.
    bool healthy = true;
};

status_report report_on(const cluster_status& status);

} // namespace troupe
