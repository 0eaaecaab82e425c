// The time of day as a stamp. State machines take their time as an input and do not call this.
#pragma once

#include <chrono>

#include "protocol/model/ids.hpp"

namespace troupe {

inline stamp wall_clock() {
    const auto since_1970 = std::chrono::system_clock::now().time_since_epoch();
    return stamp{std::chrono::duration_cast<std::chrono::milliseconds>(since_1970).count()};
}

} // namespace troupe
