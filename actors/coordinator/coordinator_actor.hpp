// The coordinator as an actor on the first loop.
#pragma once

#include <memory>

#include "actors/coordinator/coordinator_port.hpp"

namespace troupe {

class runtime;

/// Each call to the result is a message, which the actor hands to `core`. The actor ends, and
/// destroys `core`, when the result is destroyed.
std::unique_ptr<coordinator_port> spawn_coordinator(runtime& actors,
                                                    std::unique_ptr<coordinator_port> core);

} // namespace troupe
